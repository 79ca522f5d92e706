// A verdict's picture and its slow replay.

import { api, urls } from "./api.js";
import { button } from "./controls.js";
import { element, sleep } from "./dom.js";

const ASK_AGAIN_MS = 700;

/** A video of this verdict. They are made after it is announced, so this may have to wait. */
export function playerFor(verdict, source, label, onReady = () => {}) {
  const holder = element("div.stage", element("p", { role: "status" }, "The video is being made"));
  const say = (message) => holder.replaceChildren(element("p", { role: "status" }, message));

  async function load() {
    let state = verdict.replay;
    while (state === "pending") {
      await sleep(ASK_AGAIN_MS);
      if (!holder.isConnected) return;
      state = await api.verdict(verdict.id).then((latest) => latest.replay, () => "pending");
    }
    if (state === "none") return say("This video is no longer kept.");
    const video = element("video", { src: source, controls: true, playsinline: true, loop: true, "aria-label": label });
    video.muted = true; // or a phone will not start it
    video.addEventListener("error", () => say("The video could not be loaded."));
    holder.replaceChildren(video);
    video.play().catch(() => {}); // it still has its play button
    onReady();
  }

  load();
  return holder;
}

export class Evidence {
  view = element("div");
  switcher = element("div.segments", { role: "group", "aria-label": "Evidence" });
  #verdict = null;
  #pictureButton = button("Picture", () => this.#showPicture());
  #replayButton = button("Slow replay", () => this.#showReplay());

  constructor() {
    this.switcher.append(this.#pictureButton, this.#replayButton);
  }

  /** A replay that is playing goes on through any correction that leaves the picture as it was. */
  show(verdict) {
    const before = this.#verdict;
    this.#verdict = verdict;
    this.switcher.hidden = verdict.replay === "none";
    if (!before || urls.evidence(before) !== urls.evidence(verdict)) this.#showPicture();
  }

  #showPicture() {
    const source = urls.evidence(this.#verdict);
    const alt = "The cards at rest, with their outlines, the line to beat and the margin. Opens at full size.";
    const picture = element("img", { src: source, alt });
    const stage = element("div.stage", element("a", { href: source, target: "_blank" }, picture));
    picture.addEventListener("error", () => stage.replaceChildren(element("p", "The picture could not be loaded.")));
    this.#put(stage, this.#pictureButton);
  }

  #showReplay() {
    this.#put(playerFor(this.#verdict, urls.replay(this.#verdict), "Slow replay of the jump"), this.#replayButton);
  }

  #put(stage, pressed) {
    this.view.replaceChildren(stage);
    for (const each of this.switcher.children) each.setAttribute("aria-pressed", String(each === pressed));
  }
}
