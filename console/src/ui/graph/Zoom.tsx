import { ActionIcon } from "@mantine/core";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";

type Props = { zoomIn: () => void; zoomOut: () => void; fit: () => void; className?: string };

export function Zoom({ zoomIn, zoomOut, fit, className }: Props) {
  const buttons = [
    ["Zoom out", ZoomOut, zoomOut],
    ["Zoom in", ZoomIn, zoomIn],
    ["Show all", Maximize, fit],
  ] as const;
  return (
    <ActionIcon.Group className={className}>
      {buttons.map(([label, Icon, press]) => (
        <ActionIcon
          key={label}
          variant="default"
          size={32}
          aria-label={label}
          title={label}
          onClick={() => press()}
        >
          <Icon size={16} />
        </ActionIcon>
      ))}
    </ActionIcon.Group>
  );
}
