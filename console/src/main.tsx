import { createRoot } from "react-dom/client";
import { Providers } from "./shell/Providers";
import { Shell } from "./shell/Shell";

createRoot(document.getElementById("root") as HTMLElement).render(
  <Providers>
    <Shell />
  </Providers>,
);
