// A window on a picture or a video that can be magnified, by a pinch or a button, and dragged about.

import { element } from "./dom.js";

const STEPS = [1, 2, 4];
const MOST = 8;

const clamped = (value, least, most) => Math.min(most, Math.max(least, value));

class Zoom {
  view;
  #content;
  #onChange;
  #scale = 1;
  #middle = { x: 0.5, y: 0.5 }; // what lies in the middle of the window, in fractions of the content
  #fingers = new Map();

  constructor(content, onChange) {
    this.#content = content;
    this.#onChange = onChange;
    this.view = element("div.zoomable", content);
    this.view.addEventListener("pointerdown", (finger) => {
      this.view.setPointerCapture(finger.pointerId);
      this.#fingers.set(finger.pointerId, finger);
    });
    this.view.addEventListener("pointermove", (finger) => this.#follow(finger));
    this.view.addEventListener("lostpointercapture", (finger) => this.#fingers.delete(finger.pointerId));
  }

  /** The next magnification, and after the last the whole again. */
  step() {
    this.#set(STEPS.find((scale) => scale > this.#scale + 0.1) ?? 1, this.#middle);
  }

  /** Whatever lies under the fingers stays under them. */
  #follow(finger) {
    if (!this.#fingers.has(finger.pointerId)) return;
    const before = this.#grip();
    this.#fingers.set(finger.pointerId, finger);
    const after = this.#grip();
    const scale = clamped(this.#scale * (before.spread ? after.spread / before.spread : 1), 1, MOST);
    const moved = (axis) => this.#middle[axis] + before[axis] / this.#scale - after[axis] / scale;
    this.#set(scale, { x: moved("x"), y: moved("y") });
  }

  /** Where the fingers are, in fractions of the window from its middle, and how far apart. */
  #grip() {
    const box = this.view.getBoundingClientRect();
    const [first, second = first] = this.#fingers.values();
    return {
      x: ((first.clientX + second.clientX) / 2 - box.left) / box.width - 0.5,
      y: ((first.clientY + second.clientY) / 2 - box.top) / box.height - 0.5,
      spread: Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY),
    };
  }

  #set(scale, middle) {
    const inside = (fraction) => clamped(fraction, 0.5 / scale, 1 - 0.5 / scale);
    const { x, y } = (this.#middle = { x: inside(middle.x), y: inside(middle.y) });
    this.#scale = scale;
    this.#content.style.transform = `scale(${scale}) translate(${100 * (0.5 - x)}%, ${100 * (0.5 - y)}%)`;
    this.view.classList.toggle("zoomed", scale > 1);
    this.#onChange(scale);
  }
}

/** The content in its window, with the button that magnifies it. */
export function zoomable(content) {
  const zoomButton = element("button.zoom", { type: "button", "aria-label": "Zoom", "data-repeats": true }, "Zoom");
  const zoom = new Zoom(content, (scale) => (zoomButton.textContent = scale > 1 ? `${Number(scale.toFixed(1))}×` : "Zoom"));
  zoomButton.addEventListener("click", () => zoom.step());
  return element("div.zoom-frame", zoom.view, zoomButton);
}
