import { Component, memo, type ReactNode } from "react";
import Rendered, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import classes from "./Markdown.module.css";

/** The parser's time grows faster than its input, and its depth is that of the call stack. */
const MOST_CHARACTERS = 100_000;
const MOST_MARKS = 3000;
const MARKS = /[*~[\]]|\b_|_\b/g;
const TOO_DEEP = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){50}/m;

const PLUGINS = [remarkGfm];

const COMPONENTS: Components = {
  a: ({ href, children }) => (href ? <Outward href={href}>{children}</Outward> : children),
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
    <ElsePlain text={text}>
      <Rendered remarkPlugins={PLUGINS} components={COMPONENTS} urlTransform={whereItLeadsOut}>
        {text}
      </Rendered>
    </ElsePlain>
  </div>
));

/** A text that is too much for the parser must not take its conversation down with it. */
class ElsePlain extends Component<{ text: string; children: ReactNode }> {
  state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  render() {
    const { text, children } = this.props;
    return this.state.hasFailed || isTooMuch(text) ? <p>{text}</p> : children;
  }
}

function isTooMuch(text: string): boolean {
  const marks = text.match(MARKS)?.length ?? 0;
  return text.length > MOST_CHARACTERS || marks > MOST_MARKS || TOO_DEEP.test(text);
}

/** A record can tell a model what to link to, so the words never hide the site. */
function Outward({ href, children }: { href: string; children: ReactNode }) {
  const address = URL.parse(href);
  const site = address?.host || address?.pathname;
  const isSpeltOut = children === site || (children === href && !address?.username);
  return (
    <>
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
      {site && !isSpeltOut && <small> ({site})</small>}
    </>
  );
}

function whereItLeadsOut(address: string): string {
  return /^(https?:\/\/|mailto:)/i.test(address) ? address : "";
}
