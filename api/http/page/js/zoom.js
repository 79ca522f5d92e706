// A window on a picture or a video that can be magnified, by a tap or a pinch, and dragged about.

import { element } from "./dom.js";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEPS = [1, 2, 4];
const MOST = 8;
const DRAG_PX = 8;

export const clamped = (value, least, most) => Math.min(most, Math.max(least, value));

export class Zoom {
  view;
  #content;
  #onChange;
  #scale = 1;
  #middle = { x: 0.5, y: 0.5 }; // what lies in the middle of the window, in fractions of the content
  #fingers = new Map();
  #travelPx = 0; // since the first finger came down

  constructor(content, onChange = () => {}) {
    this.#content = content;
    this.#onChange = onChange;
    this.view = element("div.zoomable", { role: "button", tabindex: 0 }, content);
    this.view.addEventListener("pointerdown", (finger) => {
      if (!this.#fingers.size) this.#travelPx = 0;
      this.view.setPointerCapture(finger.pointerId);
      this.#fingers.set(finger.pointerId, finger);
    });
    this.view.addEventListener("pointermove", (finger) => this.#follow(finger));
    this.view.addEventListener("lostpointercapture", (finger) => this.#fingers.delete(finger.pointerId));
    this.view.addEventListener("click", (tap) => this.#travelPx < DRAG_PX && this.step(tap.detail ? this.#under(tap) : this.#middle));
    this.view.addEventListener("keydown", (event) => this.#press(event));
  }

  /** The next magnification, and after the last the whole again. */
  step(middle = this.#middle) {
    this.#set(STEPS.find((scale) => scale > this.#scale + 0.1) ?? 1, middle);
  }

  #under(tap) {
    const box = this.#content.getBoundingClientRect();
    return { x: (tap.clientX - box.left) / box.width, y: (tap.clientY - box.top) / box.height };
  }

  #press(event) {
    const way = this.#scale > 1 && ARROWS[event.key];
    const [{ x, y }, stride] = [this.#middle, 0.25 / this.#scale];
    if (way) this.#set(this.#scale, { x: x + stride * way[0], y: y + stride * way[1] });
    else if (event.key === "Enter" || event.key === " ") this.step();
    else return;
    event.preventDefault();
  }

  /** Whatever lies under the fingers stays under them. */
  #follow(finger) {
    if (!this.#fingers.has(finger.pointerId)) return;
    const [before, last] = [this.#grip(), this.#fingers.get(finger.pointerId)];
    this.#travelPx += Math.hypot(finger.clientX - last.clientX, finger.clientY - last.clientY);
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
