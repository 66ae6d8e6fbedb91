import "@fontsource-variable/inter";
import "@mantine/core/styles.css";
import { MantineProvider } from "@mantine/core";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiError } from "@/api/client";
import { styleNonce } from "./nonce";
import { cssVariables, theme } from "./theme";

const queries = new QueryClient({
  defaultOptions: {
    queries: {
      // A server on the same machine answers while the browser thinks itself offline.
      networkMode: "always",
      retry: (tries, error) =>
        tries < 1 && error instanceof ApiError && error.code === "unreachable",
    },
    mutations: { networkMode: "always" },
  },
});

type Props = {
  /** In place of the user's own choice. */
  colorScheme?: "light" | "dark";
  children: ReactNode;
};

export function Providers({ colorScheme, children }: Props) {
  return (
    <MantineProvider
      theme={theme}
      cssVariablesResolver={cssVariables}
      defaultColorScheme="auto"
      forceColorScheme={colorScheme}
      getStyleNonce={() => styleNonce}
    >
      <QueryClientProvider client={queries}>{children}</QueryClientProvider>
    </MantineProvider>
  );
}
