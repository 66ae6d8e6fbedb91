import { useRef } from "react";
import { ApiError, newKey } from "./client";

export type KeyHeader = { "Idempotency-Key": string };

const ARRIVED = "Your earlier try did arrive. Check what it did before you send this too.";

/** Sends requests under one key until `send` succeeds, whatever is typed meanwhile. So after a
 * lost reply the same request does nothing new, and a changed one is held back once. */
export function useOnce() {
  const key = useRef(newKey());
  return async <T>(send: (header: KeyHeader) => Promise<T>): Promise<T> => {
    try {
      const reply = await send({ "Idempotency-Key": key.current });
      key.current = newKey();
      return reply;
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "key_reused")) throw error;
      key.current = newKey();
      throw new ApiError(error.code, ARRIVED, error.status);
    }
  };
}
