import classes from "./Editor.module.css";

/** A line of the reference, whose backticks mark code. */
export function Prose({ text }: { text: string }) {
  return text.split("`").map((part, at) =>
    at % 2 ? (
      <code key={at} className={classes.code}>
        {part}
      </code>
    ) : (
      part
    ),
  );
}

export function firstSentence(text = ""): string {
  return text.replace(/\s+/g, " ").split(/(?<=\.) (?=[A-Z`])/)[0] ?? "";
}
