import { Box, Button, Popover } from "@mantine/core";
import { Sparkles } from "lucide-react";
import { createContext, lazy, Suspense, use } from "react";
import type { Shapes } from "@/api/client";
import { Loading } from "./states";

const AiFacts = lazy(() => import("./AiFacts"));

/** Around marks that are to tell of unsaved definitions. */
export const TryContext = createContext<Shapes["TryOf"] | undefined>(undefined);

type Props = { action: string; label?: string };

/** Marks what a model wrote. It opens the action's purpose, the data that it sends and to whom. */
export function AiMark({ action, label = "AI" }: Props) {
  const tried = use(TryContext);
  return (
    <Popover width="min(24rem, 94vw)" position="bottom-start" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button
          size="compact-xs"
          variant="light"
          color="gray"
          radius="xl"
          flex="none"
          leftSection={<Sparkles size={12} />}
          styles={{ section: { marginInlineEnd: 4 } }}
          aria-label={`${label}: what it is for, and where your data goes`}
        >
          {label}
        </Button>
      </Popover.Target>
      <Popover.Dropdown p={0}>
        <Box
          tabIndex={0}
          data-mantine-stop-propagation
          style={{ maxHeight: "min(30rem, 50vh - 2.5rem)", overflowY: "auto", outline: 0 }}
        >
          <Suspense fallback={<Loading />}>
            <AiFacts action={action} tried={tried} />
          </Suspense>
        </Box>
      </Popover.Dropdown>
    </Popover>
  );
}
