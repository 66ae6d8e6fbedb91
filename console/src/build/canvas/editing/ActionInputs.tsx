import { Divider, Text } from "@mantine/core";
import type { Shapes } from "@/api/client";
import { isObject } from "@/api/json";
import type { Draft } from "@/build/editor/draft";
import { useSignature } from "@/build/overview/queries";
import { Failed, Loading } from "@/ui/states";
import type { Node } from "../tree";
import { TemplateField } from "./TemplateField";
import type { Reach } from "./useReach";

type Props = { draft: Draft; node: Node; reach: Reach };

const WRITTEN_AS_TEXT = ["string", "date", "datetime", "file"];

/** A field for each input of an action. */
export function ActionInputs({ action, ...props }: Props & { action: string }) {
  const { data, error, refetch } = useSignature(action);
  if (!data && !error) return <Loading />;
  const declared = data?.inputs.filter((each) => !each.filled_from) ?? [];
  return (
    <>
      <Failed error={error} retry={refetch} />
      <Failed error={data?.problem ? { message: data.problem } : null} />
      <GivenInputs {...props} declared={declared} />
      {data && !data.problem && !declared.length && (
        <Text size="sm" c="dimmed">
          {action} takes no input.
        </Text>
      )}
    </>
  );
}

/** What the step gives beyond the declared inputs is shown too, so that it can be taken out. */
export function GivenInputs(props: Props & { declared: Shapes["SignatureField"][] }) {
  const { draft, node, reach, declared } = props;
  const given = Object.keys(isObject(node.written.with) ? node.written.with : {});
  const names = [...new Set([...declared.map(({ name }) => name), ...given])];
  if (!names.length) return null;
  const fieldOf = (name: string) => {
    const input = declared.find((each) => each.name === name);
    const type = input?.type ?? "any";
    const facts = input && `\`${type}\`, ${input.required ? "required" : "optional"}.`;
    return (
      <TemplateField
        key={name}
        {...{ draft, reach }}
        root={draft.schema}
        label={name}
        path={[...node.path, "with", name]}
        takes={type === "string" ? "text" : "value"}
        schema={{
          type: WRITTEN_AS_TEXT.includes(type) ? "string" : undefined,
          description: input ? `${facts} ${input.description}` : "Empty it to take it out.",
        }}
      />
    );
  };
  return (
    <>
      <Divider label="Its input" labelPosition="left" />
      {names.map(fieldOf)}
    </>
  );
}
