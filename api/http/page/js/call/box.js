// The box round one table: drawn by a drag, and moved by a drag inside it or by the arrow keys.

import { ARROWS, clamped } from "../zoom.js";

/** @typedef {{ x: number, y: number, width: number, height: number }} Box In fractions of the shared picture. */

const LEAST_SIDE = 0.06;
const KEY_STEP = 0.02;
const FIRST_BY_KEYS = { x: 0, y: 0, width: 0.5, height: 0.5 };

/**
 * @param {HTMLElement} frame Of the picture's own size.
 * @param {HTMLElement} outline
 * @param {(box: Box) => void} onSet
 */
export function letBoxBeSet(frame, outline, onSet) {
  let box = /** @type {Box | null} */ (null);
  let drag = /** @type {{ x: number, y: number, moving: Box | null, before: Box | null } | null} */ (null);

  /** @param {Box | null} next */
  const show = (next) => {
    box = next;
    outline.hidden = !next;
    const [left, top, width, height] = [next?.x, next?.y, next?.width, next?.height].map((share) => `${100 * (share ?? 0)}%`);
    Object.assign(outline.style, { left, top, width, height });
  };
  /** @param {PointerEvent} event */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top, width, height } = frame.getBoundingClientRect();
    return { x: clamped((clientX - left) / width, 0, 1), y: clamped((clientY - top) / height, 0, 1) };
  };

  frame.addEventListener("pointerdown", (event) => {
    frame.setPointerCapture(event.pointerId);
    drag = { ...pointOf(event), moving: event.target === outline ? box : null, before: box };
  });
  frame.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const { x, y } = pointOf(event);
    const drawn = { x: Math.min(x, drag.x), y: Math.min(y, drag.y), width: Math.abs(x - drag.x), height: Math.abs(y - drag.y) };
    show(drag.moving ? moved(drag.moving, x - drag.x, y - drag.y) : drawn);
  });
  frame.addEventListener("pointerup", () => {
    if (!drag) return;
    const { before } = drag;
    drag = null;
    if (!box || box === before || Math.min(box.width, box.height) < LEAST_SIDE)
      show(before); // a stray click
    else onSet(box);
  });
  frame.addEventListener("keydown", (event) => {
    const arrow = /** @type {Record<string, number[]>} */ (ARROWS)[event.key];
    const [from, [right, down]] = [box ?? FIRST_BY_KEYS, (arrow ?? [0, 0]).map((way) => KEY_STEP * way)];
    if (arrow && event.shiftKey) {
      show({
        ...from,
        width: clamped(from.width + right, LEAST_SIDE, 1 - from.x),
        height: clamped(from.height + down, LEAST_SIDE, 1 - from.y),
      });
    } else if (arrow) show(moved(from, right, down));
    else if (event.key === "Enter" && box) onSet(box);
    else return;
    event.preventDefault();
  });
  return { current: () => box, clear: () => show(null) };
}

/** @type {(box: Box, right: number, down: number) => Box} */
const moved = (box, right, down) => ({
  ...box,
  x: clamped(box.x + right, 0, 1 - box.width),
  y: clamped(box.y + down, 0, 1 - box.height),
});
