import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const outDir = "../src/deskhand/server/console/built";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  // Builds each environment, in turn.
  builder: {},
  environments: {
    client: {
      build: {
        outDir,
        emptyOutDir: true,
        rolldownOptions: { input: ["index.html", "embed.html"] },
        // Only the charts' library is that large, and it loads with the first chart.
        chunkSizeWarningLimit: 2000,
      },
    },
    // The script that other sites load.
    host: {
      consumer: "client",
      build: {
        outDir,
        emptyOutDir: false,
        lib: {
          entry: "src/embed/host/index.ts",
          name: "Deskhand",
          formats: ["iife"],
          fileName: () => "embed.js",
        },
      },
    },
  },
});
