import { Divider } from "@mantine/core";
import type { Draft, DraftProblem } from "@/build/editor/draft";
import { ObjectFields } from "@/build/editor/form/ObjectFields";
import type { Schema } from "@/build/editor/form/schema";
import { SchemaField } from "@/build/editor/SchemaField";
import { withValue } from "@/build/editor/values";
import { useCatalogue } from "@/build/overview/queries";
import { labelOf } from "@/ui/words";
import { Panel } from "../picture/Panel";
import type { Choice } from "../picture/useChoice";
import { AGENT_KINDS } from "../sorts";
import { LANE_KEYS, type Node } from "../tree";
import { ActionInputs, GivenInputs } from "./ActionInputs";
import { AskedFields } from "./AskedFields";
import { IdField } from "./IdField";
import { ProblemNotes } from "./StepCard";
import { StepMenu } from "./StepMenu";
import { TemplateField } from "./TemplateField";
import type { Arranging } from "./useArranging";
import { type Reach, useReach } from "./useReach";

const TAKES: Record<string, "text" | "sql" | "value"> = {
  ...{ instruction: "text", task: "text", notify: "text", fail: "text", wait: "text" },
  ...{ each: "value", rows: "value", key: "value", case: "value", wait_until: "value" },
  ...{ if: "sql", filter: "sql" },
};
const LABELS: Record<string, string> = { each: "Repeat for each", data: "Send earlier output" };
const GENERAL = ["description", "retries", "retry_after", "timeout"];

type Props = {
  draft: Draft;
  node: Node;
  choice: Choice;
  arranging: Arranging;
  problems: DraftProblem[];
};

export function StepPanel({ draft, node, choice, arranging, problems }: Props) {
  const { sort, path } = node;
  const reach = useReach(draft, node);
  const own = sort ? [...(sort.label ? [sort.key] : []), ...(sort.usual ?? [])] : [];
  const ofNoField = problems.filter((each) => {
    const [key = "id", ...deeper] = each.path.slice(path.length);
    const isBeneath = key === "with" && deeper.length > 0;
    return !isBeneath && ["id", "with", "fields", ...LANE_KEYS].includes(`${key}`);
  });
  return (
    <Panel
      title={sort?.title ?? "Unknown step"}
      choice={choice}
      actions={<StepMenu {...{ node, choice, arranging }} />}
    >
      <ProblemNotes problems={ofNoField} />
      <IdField draft={draft} node={node} taken={arranging.taken} />
      {own.map((name) => (
        <KeyField key={name} {...{ name, draft, node, reach }} />
      ))}
      <Divider />
      <KeyField name="each" {...{ draft, node, reach }} />
      <OtherKeys draft={draft} node={node} shown={["id", "each", ...own, ...LANE_KEYS]} />
    </Panel>
  );
}

function propertiesOf(draft: Draft): Record<string, Schema> {
  return (draft.schema as Schema).$defs?.Step?.properties ?? {};
}

type KeyProps = { name: string; draft: Draft; node: Node; reach: Reach };

function KeyField({ name, ...props }: KeyProps) {
  const { draft, node, reach } = props;
  const { written, sort } = node;
  const action = useCatalogue().data?.find((it) => it.name === (written.call ?? written.queue));
  const queuesAnAgent = sort?.key === "queue" && AGENT_KINDS.includes(action?.kind ?? "");
  if (name === "fields") return <AskedFields draft={draft} node={node} />;
  if (name === "with") {
    if (!action || queuesAnAgent) return <GivenInputs {...props} declared={[]} />;
    return <ActionInputs {...props} action={action.name} />;
  }
  const isOwn = name === sort?.key;
  if (sort?.key === "queue" && !isOwn && name !== "each" && !queuesAnAgent && !written[name]) {
    return null;
  }
  const schema = propertiesOf(draft)[name] ?? {};
  const label = isOwn ? sort.label : (LABELS[name] ?? labelOf(name));
  const field = { draft, label, root: draft.schema, path: [...node.path, name] };
  const takes = TAKES[name];
  if (!takes) return <SchemaField {...field} schema={schema} />;
  const text = { type: "string", description: schema.description };
  return <TemplateField {...field} {...{ reach, takes }} schema={text} required={isOwn} />;
}

/** The form for the rest is given a step that has only the rest. */
function OtherKeys({ draft, node, shown }: { draft: Draft; node: Node; shown: string[] }) {
  const { written, sort, path } = node;
  const offered = [...(sort?.rare ?? []), ...(written.each ? ["together"] : []), ...GENERAL];
  const all = propertiesOf(draft);
  const properties = Object.fromEntries(offered.map((key) => [key, all[key] ?? {}]));
  const rest = Object.fromEntries(Object.entries(written).filter(([key]) => !shown.includes(key)));
  const value = withValue(draft.value, path, rest) as Draft["value"];
  return (
    <ObjectFields
      schema={{ properties }}
      root={draft.schema}
      path={path}
      draft={{ ...draft, value }}
      usual={[]}
    />
  );
}
