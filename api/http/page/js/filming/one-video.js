// For a browser that cannot film live: record one jump, and send it.

import { api } from "../api.js";
import { byId, element, redraw, setText, sleep } from "../dom.js";
import { callBanner } from "../latest-call.js";
import { sentence } from "../words.js";

const ASK_AGAIN_MS = 700;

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
    byId("choices").inert = true;
    await judge(file).catch((error) => say(error.message));
    byId("choices").inert = false;
    input.value = "";
  });
  return [control, input];
}

const say = (text) => setText(byId("explanation"), text);

async function judge(file) {
  redraw(byId("sent-call"));
  let upload = await api.upload(file, (share) => say(`Sending: ${Math.round(100 * share)}%`), new AbortController().signal);
  say("Looking for the jump");
  while (!["done", "error"].includes(upload.status)) {
    await sleep(ASK_AGAIN_MS);
    upload = await api.uploadStatus(upload.id);
  }
  const verdicts = await Promise.all(upload.verdicts.map((id) => api.verdict(id)));
  redraw(byId("sent-call"), verdicts.map(callBanner));
  say(verdicts.length ? "It is in the table's history." : sentence(upload.error ?? `no jump was found: ${upload.hint ?? "send a video"}`));
}
