// For a browser that cannot film live: record one jump, and send it. The table's page then takes it up.

import { button, pickFile, report } from "../controls.js";
import { byId, redraw } from "../dom.js";
import { remember } from "../memory.js";
import { Progress, send, unfinished } from "../sending.js";

export function videoPickers() {
  // The button does not wait: these browsers never tell of a picker that was cancelled.
  const pick = (capture) => () => void sendOne(capture).catch(report);
  return [button("Send a video", pick(), { class: "primary" }), button("Record one jump", pick("environment"))];
}

async function sendOne(capture) {
  const [file, progress] = [await pickFile("video/*", capture), new Progress()];
  if (!file) return;
  redraw(byId("sending"), progress.element);
  const { id } = await send(file, progress, new AbortController().signal).finally(() => redraw(byId("sending")));
  remember("uploads", [...unfinished(), id]);
  location.href = "/";
}
