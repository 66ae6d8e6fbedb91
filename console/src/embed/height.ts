import { tell } from "./channel";

const ROOM_FOR_A_DIALOG = 560;

/** Has the host fit the frame to what it shows, since nothing can reach out of a frame. */
export function reportHeight(root: HTMLElement) {
  let last = 0;
  const report = () => {
    const least = document.querySelector("[role=dialog]") ? ROOM_FOR_A_DIALOG : 0;
    const pixels = Math.max(Math.ceil(root.getBoundingClientRect().height), least);
    if (pixels !== last) tell({ type: "height", pixels });
    last = pixels;
  };
  new ResizeObserver(report).observe(root);
  new MutationObserver(report).observe(document.body, { childList: true, subtree: true });
}
