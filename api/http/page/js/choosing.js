// Tapping the cards that a flip is aimed at: one, or several.

import { button } from "./controls.js";
import { element, redraw } from "./dom.js";
import { tappable } from "./tap.js";

/** @import { Point } from "./types.js" */

const SAME_PLACE = 0.04;

/**
 * A second tap on a pin takes it away. `points` is kept up to date.
 * @param {string} source
 * @param {string} prompt
 * @param {{ several?: boolean, points?: Point[], snap?: (point: Point) => Point }} how `snap` may refuse a tap by throwing.
 */
export function chooser(source, prompt, { several = false, points = [], snap = (point) => point }) {
  const pins = element("span");
  const draw = () => {
    const pinAt = (/** @type {Point} */ { x, y }) => {
      const pin = element("span.pin.chosen");
      Object.assign(pin.style, { left: `${100 * x}%`, top: `${100 * y}%` });
      return pin;
    };
    redraw(pins, points.map(pinAt));
    none.hidden = !points.length;
  };
  const set = (/** @type {Point[]} */ next) => {
    points.splice(0, points.length, ...next);
    draw();
  };
  const toggle = (/** @type {Point} */ tapped) => {
    const point = snap(tapped);
    const others = points.filter(({ x, y }) => Math.hypot(x - point.x, y - point.y) > SAME_PLACE);
    set(others.length < points.length ? others : [...(several ? others : []), point]);
  };
  const none = button("Aim at none", () => set([]), { class: "chip" });
  const picture = tappable(source, prompt, toggle);
  picture.querySelector(".tappable").append(pins);
  draw();
  return { points, element: element("div.stack.aiming", picture, none) };
}
