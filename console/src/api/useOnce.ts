import { useRef } from "react";
import { ApiError, newKey } from "./client";
import { stored } from "./stored";

export type KeyHeader = { "Idempotency-Key": string };

const ARRIVED = "Your earlier try did arrive. Check what it did before you send this too.";

/** Sends requests under one key until `send` succeeds, whatever is typed meanwhile. So after a
 * lost reply the same request does nothing new, and a changed one is held back once. With a `name`
 * for what is sent, that holds after a reload too. */
export function useOnce(name?: string) {
  const unanswered = useRef<string>(undefined);
  const place = JSON.stringify(["key", name]);
  const forget = () => {
    unanswered.current = undefined;
    stored(() => sessionStorage.removeItem(place));
  };
  return async <T>(send: (header: KeyHeader) => Promise<T>): Promise<T> => {
    const key = unanswered.current ?? stored(() => sessionStorage.getItem(place)) ?? newKey();
    unanswered.current = key;
    if (name) stored(() => sessionStorage.setItem(place, key));
    try {
      const reply = await send({ "Idempotency-Key": key });
      forget();
      return reply;
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "key_reused")) throw error;
      forget();
      throw new ApiError(error.code, ARRIVED, error.status);
    }
  };
}
