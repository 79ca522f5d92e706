// The page that films: what it shows for each way that this phone can stand.

import { ask } from "../api.js";
import { connect } from "../connection.js";
import { button, ignoreStrayTaps, onTap } from "../controls.js";
import { byId, redraw, setText } from "../dom.js";
import { flashCalls } from "../latest-call.js";
import { showScoreIn } from "../series-score.js";
import { isOnline, liveQuestions, state, watch } from "../store.js";
import { askingElsewhere } from "../words.js";
import { Camera } from "./camera.js";
import { canEncode } from "./encoder.js";
import { videoPickers } from "./one-video.js";

const CALL_SHOWN_MS = 20_000; // then the preview is clear again, for aiming
const WELCOMES = {
  off: [byId("title").textContent, byId("explanation").textContent],
  pause: ["The camera is paused", "It is switched off. Leave this page open, and it films again when anyone resumes it."],
  stand_by: ["Another camera has taken over", "This one is switched off. While this page is open, the table can choose it again."],
  unpaired: ["Scan the code to join", "This phone is not paired with the table, or a new code has shut it out. Scan the table's QR code, then choose “Film with this phone”."],
  insecure: ["One warning first", "The browser will say that the connection is not private, because the laptop made its own certificate. Tap Advanced or Show Details, then go on to the site."],
  unable: ["This browser cannot film live", "That takes iOS 16.4 or Chrome 94. Film the jump with the camera app and send the video: it is sharper than one recorded here."],
};

const able = await canEncode();
const camera = able && new Camera(byId("preview"), (news) => draw((stand = news)));
let stand = { order: "off" };
let shown = null;

function draw() {
  const screen = !state.paired ? "unpaired" : !isSecureContext ? "insecure" : !able ? "unable" : stand.order;
  byId("welcome").hidden = screen === "film";
  byId("filming").hidden = screen !== "film";
  showText(byId("problem"), stand.problem);
  if (screen === "film") drawCoaching();
  else if (screen !== shown) {
    setText(byId("title"), WELCOMES[screen][0]);
    setText(byId("explanation"), WELCOMES[screen][1]);
    redraw(byId("choices"), choices(screen));
  }
  shown = screen;
}

function choices(screen) {
  if (screen === "unpaired") return [];
  if (screen === "unable") return videoPickers();
  if (screen === "insecure") return [button("Go on", goToHttps, { class: "primary" })];
  const start = button("Start filming", () => camera.start(), { class: "primary" });
  return screen === "off" ? [start] : [start, button("Stop", () => camera.stop())];
}

function drawCoaching() {
  const [{ table }, question] = [state, isOnline() && liveQuestions()[0]];
  const offline = stand.offline && "No word from the laptop, trying again. Is this phone on its Wi-Fi?";
  const asking = (stand.asking && "Tap Allow, so that this phone can film again") || (question && askingElsewhere(question));
  setText(byId("hint"), offline || asking || table.hint);
  byId("hint").dataset.tone = offline ? "offline" : asking || table.hint_code ? "advice" : table.state;
  const slow = stand.coarse && !stand.offline && "The Wi-Fi or the laptop cannot keep up, so the picture is coarser for now.";
  const dims = stand.mayDim && "This phone will not keep its screen on. Turn off its auto-lock for the evening.";
  showText(byId("trouble"), slow || table.warning || dims);
}

function showText(target, text) {
  setText(target, text || "");
  target.hidden = !text;
}

async function goToHttps() {
  location.href = (await ask("POST", "/cameras/link")).url;
}

ignoreStrayTaps();
onTap(byId("stop"), () => camera.stop());
watch(["paired"], () => !state.paired && camera && camera.stop());
watch(["table", "questions", "paired"], draw);
flashCalls(byId("latest-call"), CALL_SHOWN_MS);
showScoreIn(byId("score"));
connect();
