import { Input, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Draft, DraftProblem, Path } from "../draft";
import { Prose } from "../Prose";
import { startsWith, valueAt } from "../values";
import type { FieldProps } from "./Field";
import classes from "./Form.module.css";

export function problemsWithin(draft: Draft, path: Path): DraftProblem[] {
  return draft.problems.filter((each) => path.length && startsWith(each.path, path));
}

/** The label, help and mistakes of a field, as the library's inputs take them. */
export function captionOf({ schema, label, isEntry, required }: FieldProps, found: DraftProblem[]) {
  const mistakes = found.filter((each) => !each.advice).map((each) => each.message);
  const error = mistakes.length ? <Prose text={mistakes.join(" ")} /> : undefined;
  if (isEntry) return { "aria-label": label, error };
  const description = schema.description && <Prose text={schema.description} />;
  return { label, description, error, withAsterisk: required };
}

type PlacedProps = { field: FieldProps; problems: DraftProblem[]; children: ReactNode };

/** A field with its buttons and its advice. */
export function Placed({ field, problems, children }: PlacedProps) {
  const advice = problems.filter((each) => each.advice).map((each) => each.message);
  return (
    <div className={field.isEntry ? classes.entry : classes.field}>
      <div className={classes.content}>
        {children}
        {advice.length > 0 && (
          <Text size="xs" mt={4} c="var(--mantine-color-yellow-text)">
            <Prose text={advice.join(" ")} />
          </Text>
        )}
      </div>
      {field.actions && <div className={classes.actions}>{field.actions}</div>}
    </div>
  );
}

type FrameProps = FieldProps & {
  indented?: boolean;
  /** A list of one that is written without brackets. */
  isOneEntry?: boolean;
  children: ReactNode;
};

/** Around a field that holds others. Those show their own problems. */
export function Frame(props: FrameProps) {
  const { draft, path, label, indented, isEntry, isOneEntry, children } = props;
  const isWithinAnother = (problem: DraftProblem) =>
    isOneEntry ||
    (problem.path.length > path.length &&
      (indented || valueAt(draft.value, problem.path.slice(0, path.length + 1)) !== undefined));
  const problems = problemsWithin(draft, path).filter((each) => !isWithinAnother(each));
  return (
    <Placed field={props} problems={problems}>
      <Input.Wrapper
        {...captionOf(props, problems)}
        labelElement="div"
        role="group"
        aria-label={label}
      >
        <div className={classes.inner} data-indented={(indented && !isEntry) || undefined}>
          {children}
        </div>
      </Input.Wrapper>
    </Placed>
  );
}
