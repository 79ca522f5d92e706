// The coaching line, the live view and pausing the camera.

import { api } from "./api.js";
import { on, publish } from "./connection.js";
import { onTap } from "./controls.js";
import { byId, icon, redraw, setText, sleep } from "./dom.js";
import { recall, remember } from "./memory.js";

const MOVING_MS = 150;
const STILL_MS = 1000; // for a recording that has ended, and after a failure

const view = byId("live-view");
let table = null;
let inSight = false;

export const hasLiveView = () => Boolean(table?.has_view);

export function startLive() {
  on("table", (news) => {
    table = news;
    draw(table.state, table.hint);
  });
  on("offline", (hint) => {
    table = null;
    draw("offline", hint);
  });
  onTap(byId("pause"), async () => publish("table", await api.setPaused(table.state !== "paused")));
  new IntersectionObserver((entries) => (inSight = entries.at(-1).isIntersecting)).observe(byId("live"));
  draw("connecting", byId("hint").textContent);
  followCamera();
}

function draw(state, hint) {
  byId("status").dataset.state = state;
  setText(byId("hint"), hint);
  setText(byId("table-warning"), table?.warning ?? "");
  byId("table-warning").hidden = !table?.warning;
  byId("live").hidden = state === "no_camera";
  byId("live-blank").textContent = hint;
  if (!hasLiveView()) showPicture(null);
  byId("pause").hidden = !table || state === "ended";
  redraw(byId("pause"), state === "paused" ? [icon("play"), "Resume the camera"] : [icon("pause"), "Pause the camera"]);
  if (state === "looking" && !recall("placement-shown")) {
    byId("placement").open = true;
    remember("placement-shown", true);
  }
}

/** One picture at a time, and only while it can be seen: a slow phone gets fewer, never stale ones. */
async function followCamera() {
  for (;;) {
    let wait = MOVING_MS;
    if (hasLiveView() && inSight && !document.hidden) {
      const picture = await api.liveView().catch(() => null);
      if (picture && hasLiveView()) showPicture(picture);
      if (!picture || table?.state === "ended") wait = STILL_MS;
    }
    await sleep(wait);
  }
}

function showPicture(blob) {
  URL.revokeObjectURL(view.src);
  if (blob) view.src = URL.createObjectURL(blob);
  else view.removeAttribute("src");
  view.hidden = !blob;
  byId("live-blank").hidden = Boolean(blob);
}
