// A picture to point at, by finger or by arrow keys. Points are fractions of its width and height.

import { api } from "./api.js";
import { guarded } from "./controls.js";
import { element } from "./dom.js";
import { ARROWS, clamped } from "./zoom.js";

const ARROW_STEP = 0.02;

const inside = (x, y) => ({ x: clamped(x, 0, 1), y: clamped(y, 0, 1) });

/** The picture may not fill its box. */
export function pointOf({ target: picture, clientX, clientY }) {
  const box = picture.getBoundingClientRect();
  const scale = Math.min(box.width / picture.naturalWidth, box.height / picture.naturalHeight);
  return inside(
    0.5 + (clientX - box.left - box.width / 2) / (scale * picture.naturalWidth),
    0.5 + (clientY - box.top - box.height / 2) / (scale * picture.naturalHeight),
  );
}

/**
 * Freezes the live view, so that the cards stay under the finger whatever the players do meanwhile, and calls
 * `draw(source, send)`. `send(request)` gives `request` the view's id, by which the laptop reads taps on that picture.
 */
export async function onFrozenView(sheet, draw) {
  const held = await api.heldView();
  const picture = await held.blob();
  if (sheet.signal.aborted) return;
  const source = URL.createObjectURL(picture);
  sheet.signal.addEventListener("abort", () => URL.revokeObjectURL(source));
  draw(source, (request) =>
    request(held.headers.get("X-View-Id")).catch(async (error) => {
      if (error.code !== "view_gone") throw error;
      await onFrozenView(sheet, draw);
      throw new Error("That picture was too old, so here is the table as it is now. Tap it again.");
    }),
  );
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
    point = inside(x, y);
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
