// A picture to point at, by finger or by arrow keys. Points are fractions of its width and height.

import { guarded } from "./controls.js";
import { element } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ARROW_STEP = 0.02;

const clamped = (fraction) => Math.min(1, Math.max(0, fraction));

export function pointOf(click) {
  const box = click.target.getBoundingClientRect();
  return { x: clamped((click.clientX - box.left) / box.width), y: clamped((click.clientY - box.top) / box.height) };
}

const place = (pin, { x, y }) => Object.assign(pin.style, { left: `${100 * x}%`, top: `${100 * y}%` });

/** `tapped` is this point, if the player has given it already. `earlier` is another card's `point` and `name`. */
export function tappable(source, instruction, onPoint, { tapped = null, earlier = null } = {}) {
  const picture = element("img", { src: source, alt: "", draggable: "false" });
  const pin = element("span.pin", { hidden: true });
  const prompt = element("p", instruction);
  const label = `${instruction} Or move the marker with the arrow keys, then press Enter.`;
  const frame = element("div.tappable", { role: "application", tabindex: 0, "aria-label": label }, picture, pin);
  let point = { x: 0.5, y: 0.5 };

  const moveTo = ({ x, y }) => {
    point = { x: clamped(x), y: clamped(y) };
    place(pin, point);
    pin.hidden = false;
  };
  const submit = guarded(frame, () => onPoint(point));
  const tapAt = (where) => {
    if (frame.getAttribute("aria-busy")) return;
    moveTo(where);
    submit();
  };

  picture.addEventListener("error", () => (prompt.textContent = "The picture could not be loaded."));
  picture.addEventListener("click", (event) => tapAt(pointOf(event)));
  frame.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (arrow) moveTo({ x: point.x + ARROW_STEP * arrow[0], y: point.y + ARROW_STEP * arrow[1] });
    else if (event.key === "Enter") tapAt(point);
    else return;
    event.preventDefault();
  });
  if (earlier) place(frame.appendChild(element("span.pin.earlier", element("span", earlier.name))), earlier.point);
  if (tapped) tapAt(tapped);
  return element("div.stack", prompt, frame);
}
