import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { useMeQuery } from "@/api/me";
import { Providers } from "@/shell/Providers";
import { Loaded, Loading } from "@/ui/states";
import { settings } from "./channel";
import "./embed.css";
import { reportHeight } from "./height";
import { signInAsTheHostsUser } from "./token";

const isAButton = settings.has("form");
const Shown = lazy(() => (isAButton ? import("./EmbeddedButton") : import("./EmbeddedChat")));

function Embedded() {
  const signedIn = useQuery({
    queryKey: ["the host's token"],
    queryFn: signInAsTheHostsUser,
    staleTime: Number.POSITIVE_INFINITY,
  });
  return <Loaded query={signedIn}>{() => <SignedIn />}</Loaded>;
}

function SignedIn() {
  return (
    <Loaded query={useMeQuery()}>
      {() => (
        <Suspense fallback={<Loading />}>
          <Shown />
        </Suspense>
      )}
    </Loaded>
  );
}

/** The frame shows one thing, so a link to the console opens beside the host's page. */
const useNewTabs = (): [string, (to: string) => void] => [
  location.pathname,
  (to) => open(to, "_blank", "noopener"),
];

const root = document.getElementById("root") as HTMLElement;
if (isAButton) {
  root.className = "fitted";
  reportHeight(root);
}
createRoot(root).render(
  <Providers colorScheme={settings.get("theme") === "dark" ? "dark" : "light"}>
    <Router hook={useNewTabs}>
      <Embedded />
    </Router>
  </Providers>,
);
