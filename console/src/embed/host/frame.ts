import type { ToFrame, ToHost } from "../messages";

export type Options = {
  /** A Deskhand token of the page's user. A function is asked again when it has expired. */
  token: string | (() => string | Promise<string>);
  theme?: "light" | "dark";
};

const DESKHAND = new URL((document.currentScript as HTMLScriptElement).src).origin;

export function elementOf(place: string | Element): Element {
  const element = typeof place === "string" ? document.querySelector(place) : place;
  if (!element) throw new Error(`Deskhand: this page has no element ${place}.`);
  return element;
}

/** A frame in `holder`. Only that frame is heard, and only Deskhand's origin hears it. */
export function openFrame(
  holder: Element,
  { token, theme = "light" }: Options,
  shown: Record<string, string | undefined>,
  hear: (message: ToHost) => void,
) {
  const frame = document.createElement("iframe");
  const given = Object.entries(shown).filter((entry): entry is [string, string] => !!entry[1]);
  const address = new URLSearchParams([...given, ["theme", theme], ["origin", location.origin]]);
  frame.src = `${DESKHAND}/embed?${address}`;
  frame.allow = "clipboard-write";
  // A frame is see-through only where its colour scheme is that of its page.
  Object.assign(frame.style, { display: "block", width: "100%", border: 0, colorScheme: theme });

  const tell = (message: ToFrame) => frame.contentWindow?.postMessage(message, DESKHAND);
  const handOverToken = async () => {
    try {
      tell({ type: "token", token: typeof token === "function" ? await token() : token });
    } catch (error) {
      tell({ type: "failed", of: "token", message: "This site could not sign you in." });
      reportError(error);
    }
  };
  const listen = ({ origin, source, data }: MessageEvent<ToHost>) => {
    if (origin !== DESKHAND || source !== frame.contentWindow) return;
    if (data.type === "token") handOverToken();
    else hear(data);
  };

  const life = new AbortController();
  addEventListener("message", listen, { signal: life.signal });
  holder.append(frame);
  const remove = () => {
    life.abort();
    frame.remove();
  };
  return { frame, tell, remove, signal: life.signal };
}
