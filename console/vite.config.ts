import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: "../src/deskhand/server/console/built",
    emptyOutDir: true,
    // Only the charts' library is that large, and it loads with the first chart.
    chunkSizeWarningLimit: 2000,
  },
});
