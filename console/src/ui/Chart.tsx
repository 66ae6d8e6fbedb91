import { Box, Skeleton, Text, useComputedColorScheme } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import type { Json } from "@/api/client";
import { dressed, titleOf } from "./chart/figure";
import { CONFIG, loadPlotly } from "./chart/library";
import { Failed } from "./states";

type Props = {
  /** Plotly's `data` and `layout`. Pass text from records through `asLabel`. */
  figure: Json;
  label: string;
  height?: number;
};

const LIBRARY = { queryKey: ["plotly"], queryFn: loadPlotly, staleTime: "static" } as const;
const NOT_LOADED = { message: "The chart could not be loaded. Reload the page to try again." };

/** The charts' library loads with the first of these. */
export function Chart({ figure, label, height = 320 }: Props) {
  const { data: plotly, isError } = useQuery(LIBRARY);
  const { ref: frame, width } = useElementSize();
  const canvas = useRef<HTMLDivElement>(null);
  const scheme = useComputedColorScheme("light", { getInitialValueInEffect: false });
  const [failure, setFailure] = useState<Error>();
  const [drawnAt, setDrawnAt] = useState<number>();

  useEffect(() => {
    const on = canvas.current;
    if (!plotly || !on || !width) return;
    const { data, layout } = dressed(figure, scheme, { width, height });
    // Afresh, since an update keeps the margins that the legend needed at another width.
    Promise.resolve()
      .then(() => on.isConnected && plotly.newPlot(on, data, layout, CONFIG))
      .then(() => setFailure(undefined), setFailure)
      .finally(() => setDrawnAt(width));
  }, [plotly, figure, scheme, width, height]);

  useEffect(() => {
    const on = canvas.current;
    return () => (on ? plotly?.purge(on) : undefined);
  }, [plotly]);

  if (isError) return <Failed error={NOT_LOADED} />;
  const title = titleOf(figure);
  return (
    <Box component="figure" m={0} miw={0}>
      {title && (
        <Text
          component="figcaption"
          size="sm"
          fw={600}
          mb="xs"
          style={{ overflowWrap: "anywhere" }}
        >
          {title}
        </Text>
      )}
      <Failed error={failure} title="This chart cannot be drawn" />
      <Box
        ref={frame}
        h={height}
        role="img"
        aria-label={label}
        aria-busy={width > 0 && drawnAt !== width}
        style={{ overflow: "hidden", contain: "inline-size" }}
      >
        {!plotly && <Skeleton h={height} />}
        <div ref={canvas} />
      </Box>
    </Box>
  );
}
