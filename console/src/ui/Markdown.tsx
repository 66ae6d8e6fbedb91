import { memo } from "react";
import Rendered, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import classes from "./Markdown.module.css";

/** The parser's time grows faster than its input, and its depth is that of the call stack. */
const MOST_CHARACTERS = 100_000;
const TOO_DEEP = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){50}|[*_[]{200}/m;

const PLUGINS = [remarkGfm];
const OPTIONS = { footnoteLabelTagName: "p" };

const COMPONENTS: Components = {
  a: ({ href, children }) =>
    href ? (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    ) : (
      children
    ),
  img: ({ alt }) => <em>[Image not shown{alt ? `: ${alt}` : ""}]</em>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  // The page has its own outline.
  h1: "h3",
  h2: "h3",
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard
    <div className={classes.scrolling} tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
};

/** What a model or a document wrote. It shows no HTML and loads no image. */
export const Markdown = memo(({ text }: { text: string }) => (
  <div className={classes.prose}>
    {text.length > MOST_CHARACTERS || TOO_DEEP.test(text) ? (
      <p>{text}</p>
    ) : (
      <Rendered
        remarkPlugins={PLUGINS}
        remarkRehypeOptions={OPTIONS}
        components={COMPONENTS}
        urlTransform={whereItLeadsOut}
      >
        {text}
      </Rendered>
    )}
  </div>
));

function whereItLeadsOut(address: string): string {
  return /^(https?:\/\/|mailto:)/i.test(address) ? address : "";
}
