import { Accordion, Anchor, Badge, NativeSelect, Text } from "@mantine/core";
import { CircleAlert, CircleSlash, LifeBuoy, LogIn, LogOut, RotateCw } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { Values } from "@/inbox/Values";
import { StepView } from "@/traces/StepView";
import type { Step } from "@/traces/steps";
import { tracePath } from "@/ui/links";
import { StatusBadge } from "@/ui/StatusBadge";
import { Empty } from "@/ui/states";
import { Card, lookOf, Note } from "../picture/Card";
import { Panel } from "../picture/Panel";
import type { Choice } from "../picture/useChoice";
import { LANE_KEYS, type Node } from "../tree";
import { AskedAgent } from "./AskedAgent";
import { inBrief, inputOf } from "./given";
import { type Found, isLeftOut } from "./matching";
import { Pager } from "./Pager";

export type Drawn = {
  run: string;
  hasEnded: boolean;
  nodes: Node[];
  found: Found;
  choice: Choice;
  chooseItem: (node: Node, item: number) => void;
};

type Props = Drawn & { node: Node };

export function TakenCard({ node, nodes, found, choice, chooseItem, hasEnded }: Props) {
  const taken = found.get(node.address);
  if (!taken) {
    const corner = (
      <Badge color="gray">
        {hasEnded || isLeftOut(node, nodes, found) ? "Not taken" : "Not begun"}
      </Badge>
    );
    return <Card {...lookOf(node)} choice={choice} tone="faint" corner={corner} />;
  }
  const last = taken.tries.at(-1);
  const status = (taken.items || !last ? taken.whole : last).status;
  const [input, output] = [
    inBrief(last && inputOf(node, last, nodes, found)),
    inBrief(last?.output),
  ];
  const error = (last ?? taken.whole).error;
  const isHandled = taken.hasTakenItsErrorPath;
  return (
    <Card
      {...lookOf(node)}
      choice={choice}
      tone={status === "failed" && !isHandled ? "red" : status === "waiting" ? "yellow" : undefined}
      corner={<StatusBadge status={status} />}
    >
      <Pager id={node.id} taken={taken} choose={(item) => chooseItem(node, item)} />
      {taken.items?.size === 0 && status === "done" && <Note icon={CircleSlash}>No items</Note>}
      {input && <Note icon={LogIn}>In: {input}</Note>}
      {output && <Note icon={LogOut}>Out: {output}</Note>}
      {taken.tries.length > 1 && <Note icon={RotateCw}>Tried {taken.tries.length} times</Note>}
      {error && (
        <Note icon={CircleAlert} color="red">
          {error.message}
        </Note>
      )}
      {isHandled && <Note icon={LifeBuoy}>Other steps were taken in its place</Note>}
    </Card>
  );
}

export function TakenPanel(props: Props) {
  const { node, found, choice, chooseItem, run } = props;
  const taken = found.get(node.address);
  const isOwn = ([key]: [string, unknown]) => !["id", ...LANE_KEYS].includes(key);
  const written = Object.fromEntries(Object.entries(node.written).filter(isOwn));
  return (
    <Panel title={node.id} choice={choice}>
      {taken ? (
        <>
          <Pager id={node.id} taken={taken} choose={(item) => chooseItem(node, item)} />
          <Tries
            key={taken.item}
            {...props}
            tries={taken.tries.length ? taken.tries : [taken.whole]}
          />
        </>
      ) : (
        <Empty icon={CircleSlash} title={"This step has not been taken"} />
      )}
      <Accordion variant="contained" order={3} keepMounted={false}>
        {taken?.items && taken.tries.length > 0 && (
          <Accordion.Item value="all">
            <Accordion.Control fz="sm">All items together</Accordion.Control>
            <Accordion.Panel>
              <StepView step={taken.whole} />
            </Accordion.Panel>
          </Accordion.Item>
        )}
        <Accordion.Item value="written">
          <Accordion.Control fz="sm">As it was written</Accordion.Control>
          <Accordion.Panel>
            <Values value={written} exact />
          </Accordion.Panel>
        </Accordion.Item>
      </Accordion>
      <Text size="sm" c="dimmed">
        Each call and model request is in{" "}
        <Anchor component={Link} href={tracePath(run)} inherit underline="always">
          the trace
        </Anchor>
        .
      </Text>
    </Panel>
  );
}

function Tries({ tries, node, nodes, found, run }: Props & { tries: Step[] }) {
  const [wished, wish] = useState<number>();
  const at = wished ?? tries.length - 1;
  const attempt = tries[at];
  if (!attempt) return null;
  return (
    <>
      {tries.length > 1 && (
        <NativeSelect
          aria-label="Try"
          size="xs"
          data={tries.map((_, n) => ({ value: `${n}`, label: `Try ${n + 1} of ${tries.length}` }))}
          value={at}
          onChange={(event) => wish(Number(event.currentTarget.value))}
        />
      )}
      <StepView step={{ ...attempt, input: inputOf(node, attempt, nodes, found) ?? {} }}>
        {node.sort?.key === "ask" ? <AskedAgent run={run} attempt={attempt} /> : undefined}
      </StepView>
    </>
  );
}
