import { Box } from "@mantine/core";
import { FileQuestion } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Page } from "@/ui/Page";
import { Empty, Loaded, Loading } from "@/ui/states";
import { useKept } from "../kept";
import { filePath, type SavedFile, useFile } from "../queries";
import { BACK, EditorPage } from "./EditorPage";
import { Problems } from "./Problems";
import { useCheck } from "./useCheck";
import { useEditing } from "./useEditing";

const YamlView = lazy(() => import("./YamlView"));

type Props = { file: string; line?: number };

/** A whole file as text. It opens whatever its mistakes are. */
export function FileEditor({ file, line }: Props) {
  const query = useFile(file, true);
  const hasDraft = useKept().get(filePath(file)) !== undefined;
  if (query.data && (query.data.version || hasDraft)) {
    return <Opened file={file} line={line} saved={query.data} />;
  }
  return (
    <Page title={file} back={BACK} width="full">
      <Loaded query={query}>
        {() => <Empty icon={FileQuestion} title="The workspace has no such file" />}
      </Loaded>
    </Page>
  );
}

function Opened({ file, line, saved }: Props & { saved: SavedFile }) {
  const placeIn = (own: string) => ({ before: "", own, after: "" });
  const editing = useEditing(filePath(file), saved.text);
  const check = useCheck(file, placeIn(saved.text), editing.text, true);
  const [goTo, setGoTo] = useState(line ? { line } : undefined);
  return (
    <EditorPage
      title={file}
      about="The whole file"
      subject={{ file, placeIn, addressOf: () => filePath(file) }}
      editing={editing}
      saved={saved.version ? saved.text : undefined}
    >
      <Box flex={1} mih={200}>
        <Suspense fallback={<Loading />}>
          <YamlView
            text={editing.text}
            firstLine={1}
            problems={check.problems}
            goTo={goTo}
            onChange={(text) => editing.change(() => text, "yaml")}
          />
        </Suspense>
      </Box>
      <Problems check={check} goTo={(to) => setGoTo({ line: to })} />
    </EditorPage>
  );
}
