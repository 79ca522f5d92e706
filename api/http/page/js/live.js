// The coaching line, the live view and pausing the camera.

import { api } from "./api.js";
import { startBigScreenLinks } from "./big-screen-links.js";
import { startCameras } from "./cameras.js";
import { on, publish } from "./connection.js";
import { onTap } from "./controls.js";
import { byId, icon, redraw, setText } from "./dom.js";
import { followCamera } from "./live-view.js";

const MENDED_BY_MOVING_THE_CAMERA = ["no_cards", "no_room", "camera_low", "camera_far"];

const explained = new Set(); // each opens the help once, so that closing it holds
let table = null;

export const hasLiveView = () => Boolean(table?.has_view);

export function startLive() {
  on("table", (news) => {
    table = news;
    draw(table.state, table.hint);
    offerPlacementHelp(table.hint_code);
  });
  on("offline", (hint) => {
    table = null;
    draw("offline", hint);
  });
  onTap(byId("pause"), async () => publish("table", await api.setPaused(table.state !== "paused")));
  draw("connecting", byId("hint").textContent);
  followCamera(byId("live-view"), byId("live-blank"), byId("live"));
  startCameras();
  startBigScreenLinks();
}

function draw(state, hint) {
  const lacksCamera = state === "no_camera" || table?.hint_code === "no_webcam";
  byId("status").dataset.state = lacksCamera ? "no_camera" : state;
  byId("live").classList.toggle("lacks-camera", lacksCamera);
  setText(byId("hint"), hint);
  setText(byId("table-warning"), table?.warning ?? "");
  byId("table-warning").hidden = !table?.warning;
  byId("live-blank").textContent = hint;
  byId("pause").hidden = !table || state === "ended" || lacksCamera;
  redraw(byId("pause"), state === "paused" ? [icon("play"), "Resume the camera"] : [icon("pause"), "Pause the camera"]);
}

function offerPlacementHelp(code) {
  if (!MENDED_BY_MOVING_THE_CAMERA.includes(code) || explained.has(code)) return;
  explained.add(code);
  byId("placement").open = true;
}
