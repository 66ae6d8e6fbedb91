import { Button, Stack, Tabs } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { FileWarning, Play } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useSearchParams } from "wouter";
import { TryPanel } from "@/build/trying/TryPanel";
import { Empty, Loading } from "@/ui/states";
import type { Draft } from "../draft";
import classes from "../Editor.module.css";
import { ObjectFields } from "../form/ObjectFields";
import { USUAL_KEYS } from "../form/usual";
import { Problems } from "./Problems";
import type { Check } from "./useCheck";
import type { Editing } from "./useEditing";

const YamlView = lazy(() => import("./YamlView"));
const Canvas = lazy(async () => ({ default: (await import("@/build/canvas/Canvas")).Canvas }));
const Executions = lazy(async () => ({
  default: (await import("@/build/canvas/Executions")).Executions,
}));

const VIEWS = { form: "Form", yaml: "YAML" };
const WORKFLOW_VIEWS = { canvas: "Canvas", ...VIEWS, executions: "Executions" };

type Props = {
  draft: Draft;
  isReadable: boolean;
  isNew: boolean;
  editing: Editing;
  check: Check;
  firstLine: number;
  /** Fields that follow the definition's own. */
  children: ReactNode;
};

export function Views({ draft, isReadable, isNew, editing, check, firstLine, children }: Props) {
  const [search, setSearch] = useSearchParams();
  const views = draft.kind === "workflow" ? WORKFLOW_VIEWS : VIEWS;
  const [usual] = useState(!isReadable ? "yaml" : "canvas" in views && !isNew ? "canvas" : "form");
  const view = Object.keys(views).find((each) => each === search.get("view")) ?? usual;
  const [goTo, setGoTo] = useState<{ line: number }>();
  const hasRoom = useMediaQuery("(min-width: 68em)", true, { getInitialValueInEffect: false });
  const [wish, setWish] = useState<boolean>();
  const isTrying = wish ?? (hasRoom && view in VIEWS);
  const show = (next: string | null, line?: number) => {
    setSearch({ ...Object.fromEntries(search), view: next ?? usual }, { replace: true });
    setGoTo(line ? { line } : undefined);
    if (!hasRoom) setWish(undefined);
  };
  const usualKeys = (isNew && USUAL_KEYS[draft.kind]) || [];
  const panels: Record<string, ReactNode> = {
    form: (
      <Stack className={classes.form}>
        <ObjectFields
          schema={draft.schema}
          root={draft.schema}
          path={[]}
          draft={draft}
          usual={usualKeys}
        />
        {children}
      </Stack>
    ),
    yaml: (
      <YamlView
        {...{ firstLine, goTo }}
        text={editing.text}
        problems={check.problems}
        onChange={(text) => editing.change(() => text, "yaml")}
      />
    ),
    canvas: <Canvas draft={draft} />,
    executions: <Executions draft={draft} />,
  };
  return (
    <Tabs
      value={view}
      onChange={show}
      className={classes.views}
      data-trying={isTrying || undefined}
    >
      <div className={classes.bar}>
        <Tabs.List flex={1} aria-label="Views">
          {Object.entries(views).map(([value, label]) => (
            <Tabs.Tab key={value} value={value} className={classes.tab}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Button
          className={classes.toggle}
          size="compact-sm"
          variant={isTrying ? "light" : "default"}
          leftSection={<Play size={13} />}
          aria-pressed={isTrying}
          onClick={() => setWish(!isTrying)}
        >
          Try it
        </Button>
      </div>
      <div className={classes.beside}>
        <div className={classes.main}>
          <Tabs.Panel value={view} className={classes.panel}>
            <Suspense key={view} fallback={<Loading />}>
              {isReadable || view === "yaml" ? (
                panels[view]
              ) : (
                <Unreadable mend={() => show("yaml")} />
              )}
            </Suspense>
          </Tabs.Panel>
          <Problems check={check} goTo={(line) => show("yaml", line)} />
        </div>
        <div className={classes.aside}>
          <TryPanel draft={draft} />
        </div>
      </div>
    </Tabs>
  );
}

function Unreadable({ mend }: { mend: () => void }) {
  return (
    <Empty icon={FileWarning} title="The YAML has a mistake" text="Mend it, and this view is back.">
      <Button variant="default" onClick={mend}>
        Open the YAML
      </Button>
    </Empty>
  );
}
