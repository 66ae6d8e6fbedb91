import { Button, Group } from "@mantine/core";
import { FileQuestion } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { navigate, useSearch } from "wouter/use-browser-location";
import { ApiError } from "@/api/client";
import { AiNotice } from "@/ui/AiNotice";
import { formPath } from "@/ui/links";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { labelOf } from "@/ui/words";
import { Form } from "./Form";
import { type Layout, titleOf, useLayout } from "./layout";

type Props = { name: string; run?: string };

export function FormPage({ name, run }: Props) {
  const layout = useLayout(name);
  const search = useSearch();
  const [round, setRound] = useState(0);
  const isMissing = !layout.data && layout.error instanceof ApiError && layout.error.status === 404;
  const clear = () => {
    navigate(formPath(name) + search);
    setRound(round + 1);
  };
  return (
    <Page
      title={layout.data ? titleOf(layout.data) : labelOf(name)}
      about={layout.data && <About {...layout.data} />}
      back={{ href: "/forms", label: "Forms" }}
      width="narrow"
    >
      {isMissing ? (
        <Empty icon={FileQuestion} title="There is no such form, or it is not for you">
          <Button component={Link} href="/forms" variant="default">
            See your forms
          </Button>
        </Empty>
      ) : (
        <Loaded query={layout}>
          {(it) => <Form key={`${round}${search}`} layout={it} run={run} onClear={clear} />}
        </Loaded>
      )}
    </Page>
  );
}

function About({ description, action }: Layout) {
  return (
    <Group gap="4px 8px">
      {description}
      {action && <AiNotice action={action} />}
    </Group>
  );
}
