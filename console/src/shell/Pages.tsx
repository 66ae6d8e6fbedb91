import { Button } from "@mantine/core";
import { Compass, Lock } from "lucide-react";
import { lazy } from "react";
import { Link, Redirect, Route, Switch } from "wouter";
import { useMay } from "@/api/me";
import { Page } from "@/ui/Page";
import { Empty } from "@/ui/states";

/** Each loads when first opened, and routes the addresses beneath its own. */
const PAGES = {
  "/chat": lazy(() => import("@/chat/Chat")),
  "/inbox": lazy(() => import("@/inbox/Inbox")),
  "/runs": lazy(() => import("@/inbox/RunPage")),
  "/tables": lazy(() => import("@/tables/Tables")),
  "/forms": lazy(() => import("@/forms/Forms")),
  "/cases": lazy(() => import("@/cases/Cases")),
  "/traces": lazy(() => import("@/traces/Traces")),
  "/learning": lazy(() => import("@/learning/Learning")),
  "/account": lazy(() => import("@/account/Account")),
  "/build/definitions": lazy(() => import("@/build/editor/Definitions")),
  "/build/actions": lazy(() => import("@/build/overview/Catalogue")),
  "/build/network": lazy(() => import("@/build/overview/Network")),
  "/build/models": lazy(() => import("@/build/overview/Models")),
  "/build/people": lazy(() => import("@/build/overview/People")),
  "/build/usage": lazy(() => import("@/build/overview/Usage")),
};

const FOR_BUILDERS_ONLY = /^\/build\/(?!usage)/;

function NotABuilder() {
  const text = "An administrator can give one of your roles the right edit_definitions.";
  return (
    <Page title="For builders">
      <Empty icon={Lock} title="Your roles do not cover this page" text={text} />
    </Page>
  );
}

export function Pages() {
  const mayBuild = useMay("edit_definitions");
  return (
    <Switch>
      <Route path="/">
        <Redirect to="/chat" replace />
      </Route>
      {Object.entries(PAGES).map(([path, Shown]) => (
        <Route key={path} path={`${path}/*?`}>
          {mayBuild || !FOR_BUILDERS_ONLY.test(path) ? <Shown /> : <NotABuilder />}
        </Route>
      ))}
      <Route>
        <Page title="Not found">
          <Empty icon={Compass} title="There is no page at this address">
            <Button component={Link} href="/chat" variant="default">
              Go to the chat
            </Button>
          </Empty>
        </Page>
      </Route>
    </Switch>
  );
}
