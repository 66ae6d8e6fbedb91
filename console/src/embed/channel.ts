import type { ToFrame, ToHost } from "./messages";

export const settings = new URLSearchParams(location.search);

/** The server has sent this page only because it lists that origin. */
const HOST = settings.get("origin") as string;

type Said<T> = Extract<ToFrame, { type: T }>;

export function tell(message: ToHost) {
  parent.postMessage(message, HOST);
}

/** Returns a function that ends the listening. */
export function listen(hear: (message: ToFrame) => void) {
  const check = ({ origin, source, data }: MessageEvent<ToFrame | null>) => {
    if (origin === HOST && source === parent && data) hear(data);
  };
  addEventListener("message", check);
  return () => removeEventListener("message", check);
}

export function ask<T extends "token" | "values">(question: ToHost & { type: T }) {
  return new Promise<Said<T>>((resolve, reject) => {
    const stop = listen((answer) => {
      if (answer.type === question.type) resolve(answer as Said<T>);
      else if (answer.type === "failed" && answer.of === question.type) {
        reject(new Error(answer.message));
      } else return;
      stop();
    });
    tell(question);
  });
}
