import { Anchor, Button, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, Flag, Play } from "lucide-react";
import { Link } from "wouter";
import { api, got, type Json, type Shapes } from "@/api/client";
import { useMe } from "@/api/me";
import { same } from "@/build/editor/values";
import { useInAddress } from "@/build/overview/queries";
import { ofRun } from "@/runs/queries";
import { RunView } from "@/runs/RunView";
import { StepView } from "@/traces/StepView";
import { tracePath } from "@/ui/links";
import { StatusBadge } from "@/ui/StatusBadge";
import { Failed, Loaded } from "@/ui/states";
import { When } from "@/ui/When";
import { Board } from "../picture/Board";
import { Card } from "../picture/Card";
import { Panel } from "../picture/Panel";
import { Steps } from "../picture/Steps";
import { useChoice } from "../picture/useChoice";
import { END, everyNode, type Lane, type Node, START, treeOf } from "../tree";
import { inBrief } from "./given";
import { isPassedBy, matched, rootOf } from "./matching";
import { type Drawn, TakenCard, TakenPanel } from "./TakenStep";

const ASKED_AGAIN_MS: Record<string, number> = { running: 1000, waiting: 3000 };

type Props = {
  id: string /** The workflow as it is in the editor. */;
  now: Json;
  back: () => void;
};

export function Execution({ id, now, back }: Props) {
  const query = useQuery({
    queryKey: ["execution", id],
    queryFn: () => got(api.GET("/api/runs/{id}/execution", ofRun(id))),
    refetchInterval: ({ state }) => ASKED_AGAIN_MS[state.data?.status ?? ""] ?? false,
  });
  const run = query.data;
  return (
    <Stack gap="xs" h="100%">
      <Group gap="xs" style={{ rowGap: 0 }}>
        <Button
          size="compact-sm"
          variant="subtle"
          pl={2}
          leftSection={<ChevronLeft size={15} />}
          onClick={back}
        >
          All runs
        </Button>
        {run && (
          <>
            <StatusBadge status={run.status} />
            <Text size="sm" c="dimmed" mr="auto">
              {run.user}, <When at={run.started_at} />
              {run.tried_as && ", as a try"}
            </Text>
            {!same(run.definition.steps, now.steps) && (
              <Text size="sm" c="var(--mantine-color-yellow-text)">
                The steps have changed since. These are as they were.
              </Text>
            )}
            <Anchor component={Link} href={tracePath(id)} size="sm">
              Trace
            </Anchor>
          </>
        )}
      </Group>
      <Loaded query={query}>{(run) => <Picture run={run} refresh={query.refetch} />}</Loaded>
    </Stack>
  );
}

/** Such as `steps.1:3,steps.2:7`. */
function useItems() {
  const [text, setText] = useInAddress("items");
  const pairs = text.split(",").map((each) => each.split(":"));
  const items = Object.fromEntries(pairs.flatMap(([at, n]) => (at ? [[at, Number(n)]] : [])));
  const choose = ({ address }: Node, item: number) =>
    setText(
      Object.entries({ ...items, [address]: item })
        .map((it) => it.join(":"))
        .join(","),
    );
  return [items, choose] as const;
}

function Picture({ run, refresh }: { run: Shapes["Execution"]; refresh: () => unknown }) {
  const choice = useChoice("at");
  const [items, chooseItem] = useItems();
  const isOwn = useMe().user === run.user;
  const tree = treeOf(run.definition);
  const [nodes, found, root] = [everyNode(tree), matched(tree, run, items), rootOf(run)];
  const hasEnded = !(run.status in ASKED_AGAIN_MS);
  const drawn: Drawn = { run: run.run, hasEnded, nodes, found, choice, chooseItem };
  const chosen = nodes.find(({ address }) => address === choice.address);
  const whole = root ? <StepView step={root} /> : <Failed error={run.error} />;
  const panel = chosen ? (
    <TakenPanel key={chosen.address} {...drawn} node={chosen} />
  ) : choice.address === START ? (
    <Panel title="The whole run" choice={choice}>
      {whole}
    </Panel>
  ) : (
    choice.address === END && (
      <Panel title="Result" choice={choice}>
        {isOwn ? (
          <RunView run={run.run} action={run.action} onResult={() => refresh()} withRetry />
        ) : (
          whole
        )}
      </Panel>
    )
  );
  const noteOn = (node: Node, lane: Lane) =>
    isPassedBy(lane, found.get(node.address)?.verdict) && " · not taken";
  const outcome = run.error?.message || run.waiting?.text || inBrief(root?.output);
  const given = run.values_withheld ? "Values are withheld" : inBrief(run.input) || "No input";
  return (
    <Board choice={choice} panel={panel}>
      <Card address={START} icon={Play} title="Start" gist={given} choice={choice} />
      <Steps lane={tree} card={(node) => <TakenCard {...drawn} node={node} />} note={noteOn} />
      <Card
        address={END}
        icon={Flag}
        title="Result"
        gist={outcome}
        choice={choice}
        corner={<StatusBadge status={run.status} />}
      />
    </Board>
  );
}
