import { Tabs } from "@mantine/core";
import { FeedbackList } from "@/chat/FeedbackList";
import { useFilters } from "@/inbox/useFilters";
import { usePathParts } from "@/ui/links";
import { Page } from "@/ui/Page";
import { RunList } from "./RunList";
import { useReadsTraces } from "./rights";
import { TracePage } from "./TracePage";

export default function Traces() {
  const [, run] = usePathParts();
  return run ? <TracePage key={run} run={run} /> : <Lists />;
}

function Lists() {
  const [filters, readsAll] = [useFilters(), useReadsTraces()];
  const whose = readsAll ? "Every run" : "Your own runs";
  return (
    <Page title="Traces" about={`${whose}, step by step.`}>
      {readsAll ? (
        <Tabs
          value={filters.get("tab") === "feedback" ? "feedback" : "runs"}
          onChange={(tab) => filters.set({ tab: tab === "runs" ? null : tab })}
          keepMounted={false}
        >
          <Tabs.List mb="md">
            <Tabs.Tab value="runs">Runs</Tabs.Tab>
            <Tabs.Tab value="feedback">Feedback</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="runs">
            <RunList />
          </Tabs.Panel>
          <Tabs.Panel value="feedback">
            <FeedbackList />
          </Tabs.Panel>
        </Tabs>
      ) : (
        <RunList />
      )}
    </Page>
  );
}
