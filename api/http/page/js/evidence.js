// A verdict's picture and its slow replay.

import { urls } from "./api.js";
import { readCardIn } from "./cards/card-look.js";
import { clipButton, pathOf, whenMade } from "./clips.js";
import { button } from "./controls.js";
import { element } from "./dom.js";
import { kindOf } from "./kinds.js";
import { replayPlayer } from "./replay.js";
import { measurementOf } from "./words.js";
import { Zoom } from "./zoom.js";

const status = (message) => element("p", { role: "status" }, message);

/** Waits for `path` to be ready. `dress` then takes the video and that response, and gives what to show. */
function videoStage(path, source, label, dress) {
  const stage = element("div.stage", status("The video is being made"));
  const say = (message) => stage.replaceChildren(status(message));

  async function load() {
    const response = await whenMade(path, () => stage.isConnected);
    if (!response || !stage.isConnected) return;
    const video = element("video", { src: source, playsinline: true, loop: true, "aria-label": label });
    video.muted = true; // or a phone will not start it
    video.addEventListener("error", () => say("The video could not be loaded."));
    stage.replaceChildren(...(await dress(video, response)));
    video.play().catch(() => {}); // it still has its play button
  }

  load().catch((error) => say(error.message));
  return stage;
}

/** The attempt at its own speed. It is made after the replay, so it may be awaited when that is ready. */
export function playerFor(verdict, source, label, onReady) {
  return videoStage(pathOf(verdict, "footage"), source, label, (video, response) => {
    response.body.cancel();
    video.controls = true;
    onReady();
    return [video];
  });
}

export class Evidence {
  view = element("div.evidence");
  switcher = element("div.evidence-bar");
  #verdict = null;
  #picture = null;
  #clipButton = clipButton(() => this.#verdict);
  #pictureButton = button("Picture", () => this.#showPicture());
  #replayButton = button("Slow replay", () => this.#showReplay());
  #segments = element("div.segments", { role: "group", "aria-label": "Evidence" }, this.#pictureButton, this.#replayButton);

  constructor() {
    this.switcher.append(this.#segments, this.#clipButton, button("Read a card", () => readCardIn(this.#verdict), { class: "if-naming" }));
  }

  /** What is shown stays as it is, paused or zoomed, through any correction but a new measurement. */
  show(verdict) {
    const before = this.#verdict;
    this.#verdict = verdict;
    this.#segments.hidden = verdict.replay === "none";
    this.#clipButton.hidden = Boolean(verdict.if_so); // a question has no call to caption it with
    if (before && before.revision !== verdict.revision) this.#picture.src = urls.evidence(verdict);
    if (before && measurementOf(before) === measurementOf(verdict)) return;
    const replaying = this.#replayButton.getAttribute("aria-pressed") === "true";
    if (replaying && verdict.replay !== "none") this.#showReplay();
    else this.#showPicture();
  }

  #showPicture() {
    const foul = this.#verdict.measured_outcome === "illegal" ? ", and the foul" : "";
    const alt = `The cards at rest, with their outlines, ${kindOf(this.#verdict).marks}${foul}. Tap to magnify.`;
    const picture = (this.#picture = element("img", { src: urls.evidence(this.#verdict), alt, draggable: "false" }));
    const stage = element("div.stage", new Zoom(picture).view);
    picture.addEventListener("error", () => stage.replaceChildren(status("The picture could not be loaded.")));
    this.#put(stage, this.#pictureButton);
  }

  #showReplay() {
    const dress = async (video, frames) => replayPlayer(video, (await frames.json()).times_s);
    this.#put(videoStage(pathOf(this.#verdict, "replay/frames"), urls.replay(this.#verdict), `Slow replay of the ${this.#verdict.kind}`, dress), this.#replayButton);
  }

  #put(stage, pressed) {
    this.view.replaceChildren(stage);
    for (const each of this.#segments.children) each.setAttribute("aria-pressed", String(each === pressed));
  }
}
