// The slow replay: it plays, steps a frame at a time, scrubs and zooms.

import { element } from "./dom.js";
import { Zoom } from "./zoom.js";

const INTO_FRAME_S = 0.005; // a seek to a frame's very start may show the one before

/** `times` holds the start of each frame, in seconds. The last only marks the end. */
export function replayPlayer(video, times) {
  const last = Math.max(times.length - 2, 0);
  const scrubber = element("input", { type: "range", min: 0, max: last, value: 0, "aria-label": "Frame" });
  const shown = () => Math.min(last, times.filter((start) => start <= video.currentTime + 1e-3).length - 1);
  const goTo = (frame) => {
    video.pause();
    video.currentTime = times[Math.min(last, Math.max(0, frame))] + INTO_FRAME_S;
    follow();
  };
  const control = (shape, label, action) => {
    const made = element("button", { type: "button", "aria-label": label }, element(`span.shape.${shape}`));
    made.addEventListener("click", action);
    return made;
  };
  const back = control("back", "Previous frame", () => goTo(shown() - 1));
  const forward = control("forward", "Next frame", () => goTo(shown() + 1));
  const toggle = control("play", "Play the replay", () => (video.paused ? video.play().catch(() => {}) : video.pause()));
  const magnify = element("button", { type: "button", "aria-label": "Zoom" }, "Zoom");
  const zoom = new Zoom(video, (scale) => (magnify.textContent = scale > 1 ? `${Number(scale.toFixed(1))}×` : "Zoom"));
  magnify.addEventListener("click", () => zoom.step());

  function follow() {
    scrubber.value = shown();
    scrubber.setAttribute("aria-valuetext", `Frame ${shown() + 1} of ${last + 1}`);
    toggle.setAttribute("aria-label", video.paused ? "Play the replay" : "Hold the replay");
    toggle.firstChild.className = `shape ${video.paused ? "play" : "hold"}`;
  }

  for (const name of ["timeupdate", "play", "pause"]) video.addEventListener(name, follow);
  scrubber.addEventListener("pointerdown", () => video.pause());
  scrubber.addEventListener("input", () => goTo(scrubber.valueAsNumber));
  return [zoom.view, element("div.transport", { "data-repeats": true }, scrubber, back, toggle, forward, magnify)];
}
