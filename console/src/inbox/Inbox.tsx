import { Tabs } from "@mantine/core";
import { useLocation } from "wouter";
import { pathOf, usePathParts } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Count } from "./InboxCount";
import { NotificationList } from "./NotificationList";
import { useCounts } from "./queries";
import { WaitingList } from "./WaitingList";

const TABS = ["mine", "others", "notifications"];

export default function Inbox() {
  const [[, asked = ""], [, navigate]] = [usePathParts(), useLocation()];
  const counts = useCounts().data;
  return (
    <Page title="Inbox" width="narrow">
      <Tabs
        value={TABS.includes(asked) ? asked : "mine"}
        onChange={(tab) => navigate(tab && tab !== "mine" ? pathOf("inbox", tab) : "/inbox")}
        keepMounted={false}
        styles={{ tab: { paddingInline: "0.625rem" } }}
      >
        <Tabs.List mb="md">
          <Tabs.Tab
            value="mine"
            rightSection={counts?.to_answer ? <Count count={counts.to_answer} /> : null}
          >
            For you
          </Tabs.Tab>
          <Tabs.Tab value="others">Waiting</Tabs.Tab>
          <Tabs.Tab
            value="notifications"
            rightSection={counts?.unread ? <Count count={counts.unread} /> : null}
          >
            Notifications
          </Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="mine">
          <WaitingList forMe />
        </Tabs.Panel>
        <Tabs.Panel value="others">
          <WaitingList forMe={false} />
        </Tabs.Panel>
        <Tabs.Panel value="notifications">
          <NotificationList />
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
