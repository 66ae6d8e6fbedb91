import { Stack, Text } from "@mantine/core";
import type { Json } from "@/api/client";
import { parseExactly } from "@/api/json";
import { Folded } from "@/inbox/Folded";
import { hasParts, LongText, Values } from "@/inbox/Values";
import { counted, labelOf } from "@/ui/words";
import classes from "./Trace.module.css";

/** A step's input and output may be anything to the API. These are a model's, from llm/messages. */
type Call = { id: string; name: string; arguments?: string };
type Message = {
  role: string;
  text?: string;
  calls?: Call[];
  answers?: Call;
  images?: { label: string; width: number; height: number }[];
};
type Request = { messages?: Message[]; tools?: Json[]; reply_schema?: Json; fixed?: number };
type Reply = Pick<Message, "text" | "calls"> & { reasoning?: string; cached_tokens?: number };

export function ModelRequest({ request }: { request: Json }) {
  const { messages = [], tools = [], reply_schema, fixed = 0, ...settings } = request as Request;
  const shown = messages.map((message, place) => <Said key={place} message={message} />);
  const folded = fixed > 2 && fixed < messages.length ? fixed : 0;
  return (
    <Stack gap={6}>
      {folded > 0 && (
        <Folded title={`Instructions and examples (${counted(folded, "message")})`}>
          {shown.slice(0, folded)}
        </Folded>
      )}
      {shown.slice(folded)}
      {tools.length > 0 && (
        <Folded title={`${counted(tools.length, "tool")} on offer`}>
          <Values value={Object.fromEntries(tools.map((it) => [it.name, it.description]))} exact />
        </Folded>
      )}
      {reply_schema && (
        <Folded title="The form that the reply must have">
          <pre className={classes.raw}>{JSON.stringify(reply_schema, null, 2)}</pre>
        </Folded>
      )}
      {hasParts(settings) && <Values value={settings} exact />}
    </Stack>
  );
}

export function ModelReply({ reply }: { reply: Json }) {
  const { text, calls, reasoning, cached_tokens } = reply as Reply;
  return (
    <Stack gap={6}>
      {reasoning && (
        <Folded title="What it thought first">
          <LongText text={reasoning} />
        </Folded>
      )}
      <Said message={{ role: "assistant", text, calls }} />
      {cached_tokens ? (
        <Text size="xs" c="dimmed">
          {counted(cached_tokens, "token")} of the request came from the cache.
        </Text>
      ) : null}
    </Stack>
  );
}

function Said({ message: { role, text, calls, answers, images } }: { message: Message }) {
  return (
    <div className={classes.message} data-role={role}>
      <Text size="xs" fw={600} c="dimmed">
        {answers ? `Result of ${answers.name}` : labelOf(role)}
      </Text>
      {text && <LongText text={text} />}
      {images?.map(({ label, width, height }) => (
        <Text key={label} size="xs" c="dimmed">
          Image: {label}, {width} × {height}. Traces do not keep it.
        </Text>
      ))}
      {calls?.map((call) => (
        <div key={call.id}>
          Calls <b>{call.name}</b>
          <div>
            {call.arguments && call.arguments !== "{}" && (
              <Values value={argumentsOf(call)} exact />
            )}
          </div>
        </div>
      ))}
    </div>
  );
}

/** A model may write broken JSON, which is then what one wants to see. */
function argumentsOf(call: Call): unknown {
  try {
    return parseExactly(call.arguments ?? "{}");
  } catch {
    return call.arguments;
  }
}
