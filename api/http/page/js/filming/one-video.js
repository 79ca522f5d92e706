// For a browser that cannot film live: record one jump, and send it.

import { byId, element, redraw, setText } from "../dom.js";
import { callBanner } from "../latest-call.js";
import { recall, remember } from "../memory.js";
import { callsIn, finished, Progress, send } from "../sending.js";
import { sentence } from "../words.js";

export function videoPickers() {
  return [picker("Send a video", { primary: true }), picker("Record one jump", { capture: "environment" })];
}

function picker(label, { primary, capture }) {
  const input = element("input", { type: "file", accept: "video/*", capture, hidden: true });
  const control = element("button", { type: "button", class: primary && "primary" }, label);
  control.addEventListener("click", () => input.click());
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (!file) return;
    byId("choices").hidden = true;
    await judge(file).then(say, (error) => say(error.message));
    byId("choices").hidden = false;
    input.value = "";
  });
  return [control, input];
}

const say = (text) => setText(byId("explanation"), text);

async function judge(file) {
  const [progress, { signal }] = [new Progress(), new AbortController()];
  redraw(byId("sent-call"), progress.element);
  const read = async () => finished((await send(file, progress, signal)).id, progress, signal);
  const upload = await read().finally(() => redraw(byId("sent-call")));
  const verdicts = await callsIn(upload);
  redraw(byId("sent-call"), verdicts.map(callBanner));
  if (upload.questions?.length) {
    remember("uploads", [...(recall("uploads") ?? []), upload.id]); // the table's page takes it up
    return "Was that a jump? Go back to the table to answer.";
  }
  return verdicts.length ? "It is in the table's history." : sentence(`no jump was found: ${upload.hint ?? "send a video"}`);
}
