import { Button, Drawer } from "@mantine/core";
import { ScanSearch } from "lucide-react";
import { useInAddress } from "@/learning/address";
import { FlaggedBy } from "@/learning/Flagged";
import { labelOf } from "@/ui/words";
import type { Layout } from "./queries";

/** A button for each of the table's detectors, which lists the records that it finds odd. */
export function OddRecords({ layout }: { layout: Layout }) {
  const [asked, ask] = useInAddress("odd");
  const detectors = layout.models
    .filter(({ kind, operations }) => kind === "anomaly" && operations.includes("record"))
    .map(({ name }) => name);
  const open = detectors.find((name) => name === asked);
  return (
    <>
      {detectors.map((name) => (
        <Button
          key={name}
          variant="default"
          leftSection={<ScanSearch size={16} />}
          onClick={() => ask(name)}
        >
          {detectors.length > 1 ? `Odd records: ${labelOf(name)}` : "Odd records"}
        </Button>
      ))}
      <Drawer opened={!!open} onClose={() => ask(null)} title="Odd records" size="64rem">
        {open && <FlaggedBy detector={open} />}
      </Drawer>
    </>
  );
}
