import { PeriodChoice } from "@/account/usage/period";
import { Report } from "@/account/usage/Report";
import { useMay } from "@/api/me";
import { Page } from "@/ui/Page";

export default function Usage() {
  const whose = useMay("monitor") ? "Everyone's" : "Your";
  const about = `${whose} calls of models. Cost follows the price in each model's definition, and days are in UTC.`;
  return (
    <Page title="Usage" about={about} actions={<PeriodChoice />}>
      <Report by={["user", "action", "agent", "model"]} />
    </Page>
  );
}
