import { type CSSVariablesResolver, createTheme } from "@mantine/core";

const overlayProps = { backgroundOpacity: 0.35 };

export const theme = createTheme({
  primaryColor: "blue",
  primaryShade: 7,
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  headings: {
    fontWeight: "600",
    sizes: {
      h1: { fontSize: "1.375rem" },
      h2: { fontSize: "1.0625rem" },
      h3: { fontSize: "1rem" },
    },
  },
  colors: {
    blue: [
      "#eef3ff",
      "#dce5fb",
      "#b7c9f4",
      "#92adef",
      "#6d90e8",
      "#5079e0",
      "#3866d8",
      "#2456c9",
      "#1c49b0",
      "#143c96",
    ],
    dark: [
      "#e8eaee",
      "#c3c8d1",
      "#a5acb8",
      "#8b929c",
      "#3a3f49",
      "#2e323b",
      "#242830",
      "#1a1d23",
      "#14161a",
      "#0e1013",
    ],
  },
  components: {
    Badge: { defaultProps: { variant: "light", tt: "none", fw: 600 } },
    CloseButton: { defaultProps: { "aria-label": "Close" } },
    Modal: {
      defaultProps: { centered: true, overlayProps },
      styles: { title: { fontWeight: 600 } },
    },
    Drawer: {
      defaultProps: { position: "right", overlayProps },
      styles: { title: { fontWeight: 600 } },
    },
  },
});

/** The library's own greys and tints have too little contrast to read. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--line": "#e2e5ea",
    "--panel": "#f6f7f9",
    "--mantine-color-text": "#1b1f26",
    "--mantine-color-dimmed": "#565e6b",
    "--mantine-color-placeholder": "#69717e",
    "--mantine-color-error": "#b42318",
    "--mantine-color-red-filled": "#c92a2a",
    "--mantine-color-red-light": "#fdeeed",
    "--mantine-color-red-text": "#b42318",
    "--mantine-color-red-light-color": "#9c1c12",
    "--mantine-color-green-text": "#1b6b2e",
    "--mantine-color-green-light-color": "#175c27",
    "--mantine-color-yellow-text": "#7a4b00",
    "--mantine-color-yellow-light-color": "#6e4300",
  },
  dark: {
    "--line": "#2e323b",
    "--panel": "#14161a",
    "--mantine-color-placeholder": "#9aa1ad",
    "--mantine-color-anchor": "#92adef",
    "--mantine-color-blue-text": "#92adef",
    "--mantine-color-error": "#ff9b91",
    "--mantine-color-red-light": "#3b2024",
    "--mantine-color-yellow-light": "#3a2f18",
    "--mantine-color-red-filled": "#c92a2a",
  },
});
