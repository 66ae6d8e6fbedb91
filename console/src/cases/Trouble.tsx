import { Alert, Anchor } from "@mantine/core";
import { Link } from "wouter";
import { runPath } from "@/ui/links";
import { Failed } from "@/ui/states";
import type { useOperation } from "./useCall";

/** Why an operation has not taken effect, where it has not. */
export function Trouble({ of }: { of: ReturnType<typeof useOperation> }) {
  if (!of.held) return <Failed error={of.failure} />;
  return (
    <Alert color="yellow" p="xs" role="status">
      This has to wait.{" "}
      <Anchor component={Link} href={runPath(of.held)} inherit c="inherit" underline="always">
        See what for
      </Anchor>
    </Alert>
  );
}
