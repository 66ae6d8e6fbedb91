import { useSyncExternalStore } from "react";

const REFRESH_MS = 30_000;
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

/** A moment that Deskhand noted, such as "5 minutes ago". Its tooltip is exact. */
export function When({ at }: { at: string }) {
  const moment = new Date(at);
  const words = useSyncExternalStore(everySoOften, () => inWords(moment));
  return (
    <time dateTime={at} title={moment.toLocaleString()}>
      {words}
    </time>
  );
}

function everySoOften(look: () => void) {
  const timer = setInterval(look, REFRESH_MS);
  return () => clearInterval(timer);
}

function inWords(moment: Date): string {
  const minutes = Math.round((moment.getTime() - Date.now()) / 60_000);
  if (minutes === 0) return "just now";
  if (Math.abs(minutes) < 60) return RELATIVE.format(minutes, "minute");
  if (Math.abs(minutes) < 24 * 60) return RELATIVE.format(Math.round(minutes / 60), "hour");
  return moment.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
