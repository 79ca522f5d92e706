// The page that watches a video call: sharing its tab, the box round one table, and the verdict to paste back.

import { urls } from "../api.js";
import { clipButton } from "../clips.js";
import { connect } from "../connection.js";
import { ignoreStrayTaps, onTap, report } from "../controls.js";
import { copyButton } from "../copying.js";
import { byId, element, redraw, setText } from "../dom.js";
import { callBanner, onLatestCall } from "../latest-call.js";
import { showScoreIn } from "../series-score.js";
import { liveQuestions, state, watch } from "../store.js";
import { askingElsewhere } from "../words.js";
import { letBoxBeSet } from "./box.js";
import { Feed } from "./feed.js";

/** @import { Call } from "../types.js" */
/** @import { Box } from "./box.js" */
/** @import { Order } from "./feed.js" */

const SHARING = { video: { frameRate: 30, displaySurface: "browser" }, audio: false, selfBrowserSurface: "exclude" };
const UNABLE = "This browser cannot watch a call. Open this page on the laptop, at localhost, in Chrome or Edge.";
const UNPAIRED = "This page is not paired with the table. Open it from the table's page: Camera, then Watch a call.";
const SAID = /** @type {Record<string, string>} */ ({
  unshared: "Share the tab or window that shows the call",
  unboxed: "Drag a box round one table",
  set_box: "The call's layout changed, so nothing is judged. Set the box again.",
  pause: "The camera is paused",
  stand_by: "Another camera has taken over",
  offline: "No word from the referee, trying again",
});

const video = /** @type {HTMLVideoElement} */ (byId("shared"));
const isAble = Boolean(navigator.mediaDevices?.getDisplayMedia) && "VideoEncoder" in window;
const box = letBoxBeSet(byId("frame"), byId("box"), (set) => watchBox(set).catch(report));
let feed = /** @type {Feed | null} */ (null);
let stand = /** @type {Order | "unshared" | "unboxed"} */ ("unshared");

/** @param {typeof stand} [next] */
function draw(next = stand) {
  stand = next;
  const [question] = liveQuestions();
  const watching = question ? askingElsewhere(question) : state.table.hint;
  setText(byId("hint"), (!isAble && UNABLE) || (!state.paired && UNPAIRED) || (SAID[stand] ?? watching));
  document.body.dataset.stand = stand;
  document.title = `${stand === "set_box" ? "Set the box again" : "Watch a call"} · Table Referee`;
  byId("share").hidden = stand !== "unshared" || !isAble || !state.paired;
  byId("frame").hidden = byId("stop").hidden = stand === "unshared";
  byId("same-box").hidden = stand !== "set_box" && stand !== "stand_by";
}

async function share() {
  const stream = await navigator.mediaDevices.getDisplayMedia(SHARING).catch(() => {
    throw new Error("Nothing was shared. If the browser did not ask, allow it to record the screen in the system's settings.");
  });
  stream.getVideoTracks()[0].addEventListener("ended", stop);
  video.srcObject = stream;
  await video.play();
  draw("unboxed");
}

function stop() {
  for (const track of /** @type {MediaStream | null} */ (video.srcObject)?.getTracks() ?? []) track.stop();
  feed?.stop();
  feed = video.srcObject = null;
  box.clear();
  draw("unshared");
}

/** @param {Box | null} set */
async function watchBox(set) {
  if (!set) return;
  const [earlier, next] = [feed, new Feed(video, set, draw)];
  feed = next;
  await earlier?.stop();
  await next.start().catch((error) => {
    draw("stand_by");
    throw error;
  });
}

/** @param {Call | null} call */
function showCall(call) {
  const picture = call && element("img", { src: urls.evidence(call), alt: "The cards where they stopped, with the measurement" });
  redraw(
    byId("latest-call"),
    call && [
      callBanner(call),
      element(
        "div.buttons",
        copyButton(() => call),
        clipButton(() => call),
      ),
      picture,
    ],
  );
}

ignoreStrayTaps();
onTap(byId("share"), share);
onTap(byId("stop"), stop);
onTap(byId("same-box"), () => watchBox(box.current()));
addEventListener("pagehide", stop);
new Worker("/page/js/call/ticker.js").addEventListener("message", () => feed?.tick());
watch(["table", "questions", "paired"], () => draw());
onLatestCall(showCall);
showScoreIn(byId("score"));
connect();
