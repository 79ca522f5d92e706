// The coaching line, the live view and pausing the camera.

import { api } from "./api.js";
import { startCameras } from "./cameras.js";
import { onTap } from "./controls.js";
import { byId, icon, redraw, setText } from "./dom.js";
import { followCamera } from "./live-view.js";
import { isOnline, state, watch } from "./store.js";

const MENDED_BY_MOVING_THE_CAMERA = ["no_cards", "no_room", "camera_low", "camera_far"];

const explained = new Set(); // each opens the help once, so that closing it holds

export function startLive() {
  watch(["table"], () => draw(state.table));
  onTap(byId("pause"), () => api.setPaused(state.table.state !== "paused"));
  followCamera(byId("live-view"), byId("live-blank"), byId("live"));
  startCameras();
}

function draw({ state, hint, hint_code: code, warning }) {
  const lacksCamera = state === "no_camera" || code === "no_webcam";
  byId("status").dataset.state = lacksCamera ? "no_camera" : state;
  byId("live").classList.toggle("lacks-camera", lacksCamera);
  setText(byId("hint"), hint);
  setText(byId("table-warning"), warning ?? "");
  byId("table-warning").hidden = !warning;
  byId("pause").hidden = !isOnline() || state === "ended" || lacksCamera;
  redraw(byId("pause"), state === "paused" ? [icon("play"), "Resume the camera"] : [icon("pause"), "Pause the camera"]);
  offerPlacementHelp(code);
}

function offerPlacementHelp(code) {
  if (!MENDED_BY_MOVING_THE_CAMERA.includes(code) || explained.has(code)) return;
  explained.add(code);
  byId("placement").open = true;
}
