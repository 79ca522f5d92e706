// Keeps an <img> showing the camera's latest picture.

import { api } from "./api.js";
import { setText, sleep } from "./dom.js";
import { state, watch } from "./store.js";

const MOVING_MS = 150;
const STILL_MS = 1000; // for a recording that has ended, and after a failure

/** `blank` shows in its place while there is none. Pictures are fetched only while `frame` is in sight. */
export async function followCamera(view, blank, frame) {
  let inSight = false;
  const show = (blob) => {
    URL.revokeObjectURL(view.src);
    if (blob) view.src = URL.createObjectURL(blob);
    else view.removeAttribute("src");
    view.hidden = !blob;
    blank.hidden = Boolean(blob);
  };
  watch(["table"], () => {
    setText(blank, state.table.hint);
    if (!state.table.has_view) show(null);
  });
  new IntersectionObserver((entries) => (inSight = entries.at(-1).isIntersecting)).observe(frame);

  // One picture at a time: a slow phone gets fewer, never stale ones.
  for (;;) {
    let wait = MOVING_MS;
    if (state.table.has_view && inSight && !document.hidden) {
      const picture = await api.liveView().catch(() => null);
      if (picture && state.table.has_view) show(picture);
      if (!picture || state.table.state === "ended") wait = STILL_MS;
    }
    await sleep(wait);
  }
}
