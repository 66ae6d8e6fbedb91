import { ActionIcon, Group, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { api, got } from "@/api/client";
import { isObject } from "@/api/json";
import { AiMark } from "@/ui/AiMark";
import { Chart } from "@/ui/Chart";
import { Markdown } from "@/ui/Markdown";
import { saveAs } from "@/ui/saveAs";
import { Loaded } from "@/ui/states";
import { labelOf } from "@/ui/words";
import { fetchFile } from "../files";
import classes from "../Runs.module.css";
import { CopyText } from "./CopyText";
import { Value } from "./Fields";
import type { Made } from "./shapes";

type Props = Made & { action: string; isByModel: boolean };

const CHART = ":plotly:";
const IMAGE = /^image-[0-9a-f]{16}\.\w+$/;
const NEVER_CHANGES = { staleTime: Number.POSITIVE_INFINITY };

export function Artifact(props: Props) {
  return IMAGE.test(props.name) ? <Picture {...props} /> : <Stored {...props} />;
}

function Stored({ id, name, action, isByModel }: Props) {
  const query = useQuery({
    queryKey: ["artifacts", id],
    queryFn: () => got(api.GET("/api/artifacts/{id}", { params: { path: { id } } })),
    ...NEVER_CHANGES,
  });
  return (
    <div className={classes.card}>
      <Loaded query={query}>
        {({ content }) =>
          name === CHART && isObject(content) ? (
            <Chart figure={content} label="Chart of the rows" />
          ) : (
            <Document name={name} content={content} isMarkdown={isByModel}>
              {isByModel && <AiMark action={action} />}
            </Document>
          )
        }
      </Loaded>
    </div>
  );
}

type DocumentProps = { name: string; content: unknown; isMarkdown: boolean; children: ReactNode };

function Document({ name, content, isMarkdown, children }: DocumentProps) {
  const isText = typeof content === "string";
  const text = isText ? content : JSON.stringify(content, null, 2);
  const file = `${name}.${isText ? "txt" : "json"}`;
  return (
    <Stack gap={6}>
      <Group gap={6} wrap="nowrap">
        <Text size="sm" fw={600} truncate>
          {labelOf(name)}
        </Text>
        {children}
        <Group gap={0} ml="auto" wrap="nowrap">
          <CopyText text={text} label={`Copy ${labelOf(name)}`} />
          <Save name={file} content={() => new Blob([text])} />
        </Group>
      </Group>
      {isText && isMarkdown ? (
        <Markdown text={text} />
      ) : (
        <Value name={name} value={content} depth={0} />
      )}
    </Stack>
  );
}

function Picture({ id, name, action }: Props) {
  const query = useQuery({
    queryKey: ["artifacts", id, "image"],
    queryFn: () => fetchFile("artifacts", id, "image"),
    ...NEVER_CHANGES,
  });
  const source = useAddressOf(query.data);
  return (
    <Loaded query={query}>
      {(content) => (
        <Stack gap={4} align="flex-start">
          <Group gap={4}>
            <AiMark action={action} />
            <Save name={name} content={() => content} />
          </Group>
          <img src={source} alt={`Made by ${labelOf(action)}`} className={classes.picture} />
        </Stack>
      )}
    </Loaded>
  );
}

function useAddressOf(content: Blob | undefined) {
  const [address, setAddress] = useState<string>();
  useEffect(() => {
    if (!content) return;
    const made = URL.createObjectURL(content);
    setAddress(made);
    return () => URL.revokeObjectURL(made);
  }, [content]);
  return address;
}

function Save({ name, content }: { name: string; content: () => Blob }) {
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      title="Download"
      aria-label={`Download ${name}`}
      onClick={() => saveAs(name, content())}
    >
      <Download size={15} />
    </ActionIcon>
  );
}
