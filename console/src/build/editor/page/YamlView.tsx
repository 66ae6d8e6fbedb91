import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { styleNonce } from "@/shell/nonce";
import { sharedEnds } from "../values";
import type { Found } from "./useCheck";
import classes from "./YamlView.module.css";

type Props = {
  text: string;
  /** The line of its file on which the text begins. */
  firstLine: number;
  problems: Found[];
  /** A line of the file to go to. Each new object is a new wish. */
  goTo?: { line: number };
  onChange: (text: string) => void;
};

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--mantine-color-blue-text)" },
  { tag: [tags.string, tags.labelName], color: "var(--mantine-color-green-text)" },
  { tag: [tags.comment, tags.meta], color: "var(--mantine-color-dimmed)", fontStyle: "italic" },
]);

export default function YamlView({ text, firstLine, problems, goTo, onChange }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const current = useEffectEvent(() => text);
  const typed = useEffectEvent((next: string) => next !== text && onChange(next));

  useEffect(() => {
    const made = new EditorView({
      parent: holder.current ?? undefined,
      doc: current(),
      extensions: [
        basicSetup,
        lineNumbers({ formatNumber: (line) => `${line + firstLine - 1}` }),
        yaml(),
        syntaxHighlighting(COLOURS),
        lintGutter(),
        EditorView.lineWrapping,
        EditorView.cspNonce.of(styleNonce),
        EditorView.contentAttributes.of({ "aria-label": "YAML", tabindex: "0" }),
        EditorView.updateListener.of((it) => it.docChanged && typed(it.state.doc.toString())),
      ],
    });
    setView(made);
    return () => made.destroy();
  }, [firstLine]);

  // At once, so that no key is pressed between the text and its view.
  useLayoutEffect(() => {
    const shown = view?.state.doc.toString() ?? text;
    if (shown === text) return;
    const [from, tail] = sharedEnds(shown, text);
    const insert = text.slice(from, text.length - tail);
    view?.dispatch({ changes: { from, to: shown.length - tail, insert } });
  }, [view, text]);

  useEffect(() => {
    if (!view) return;
    const marks = problems.filter((each) => each.isOwn).map((it) => markOf(it, view, firstLine));
    view.dispatch(setDiagnostics(view.state, marks));
  }, [view, problems, firstLine]);

  useEffect(() => {
    if (!view || !goTo) return;
    const anchor = lineOf(view, goTo.line - firstLine + 1).to;
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    view.dispatch({ selection: { anchor }, effects });
    view.focus();
  }, [view, goTo, firstLine]);

  return <div ref={holder} className={classes.holder} />;
}

function lineOf({ state }: EditorView, number: number) {
  return state.doc.line(Math.max(1, Math.min(Math.trunc(number), state.doc.lines)));
}

function markOf(problem: Found, view: EditorView, firstLine: number): Diagnostic {
  const { from, to, text } = lineOf(view, problem.line - firstLine + 1);
  const severity = problem.advice ? "warning" : "error";
  return { from: from + Math.max(0, text.search(/\S/)), to, severity, message: problem.message };
}
