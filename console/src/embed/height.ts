import { tell } from "./channel";

const ROOM_FOR_A_DIALOG = 560;

/** Has the host fit the frame to what it shows, since nothing can reach out of a frame. */
export function reportHeight(root: HTMLElement) {
  let last = "";
  const report = () => {
    const pixels = Math.ceil(root.getBoundingClientRect().height);
    const least = document.querySelector("[role=dialog]") ? ROOM_FOR_A_DIALOG : 0;
    const overhang = Math.max(least - pixels, 0);
    if (`${pixels} ${overhang}` !== last) tell({ type: "height", pixels, overhang });
    last = `${pixels} ${overhang}`;
  };
  new ResizeObserver(report).observe(root);
  new MutationObserver(report).observe(document.body, { childList: true, subtree: true });
}
