// The desk's own controls.

import { button, openSheet } from "../controls.js";
import { element } from "../dom.js";
import { countField } from "../fields.js";

export const LARGEST_COUNT = 9999;

/** It keeps its height, so that nothing moves under a thumb or hides behind the keyboard. */
export function openTallSheet(title, view) {
  const sheet = openSheet(title, view);
  view.closest("dialog").classList.add("tall");
  return sheet;
}

/** A button that stays down. `onChange` is told whether it now is. */
export function toggle(content, pressed, onChange, attributes = {}) {
  const flip = () => {
    pressed = !pressed;
    control.setAttribute("aria-pressed", pressed);
    onChange(pressed);
  };
  const control = button(content, flip, { class: "toggle", "aria-pressed": String(pressed), ...attributes });
  return control;
}

/** A count that takes effect as it is changed. */
export function stepper(label, count, onChange, most = LARGEST_COUNT) {
  const field = countField(label, count, 0, most);
  field.input.addEventListener("focus", () => field.input.select());
  field.input.addEventListener("input", () => {
    const next = field.input.value ? field.read() : undefined;
    if (next !== undefined) onChange((count = next));
  });
  field.input.addEventListener("blur", () => field.input.value || field.set(count));
  return element("div.stepper", { role: "group", "aria-label": label }, field.element);
}

/** `options` are {label, value}; the first row stands for none of them. */
export function menu(none, options, current, onChange) {
  const rows = options.map(({ label, value }) => element("option", { selected: value === current }, label));
  const select = element("select", element("option", none), rows);
  select.addEventListener("change", () => onChange(options[select.selectedIndex - 1]));
  return select;
}
