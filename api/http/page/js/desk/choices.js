// What an answer leaves open, as something to tap.

import { button } from "../controls.js";
import { element } from "../dom.js";
import { countField, form } from "../fields.js";
import { cardSearch } from "./card-search.js";
import { LARGEST_COUNT, stepper, toggle } from "./inputs.js";
import { profileOf } from "./requests.js";
import { withSymbols } from "./symbols.js";

/** @typedef {{ label: string, value: unknown }} Option */
/**
 * @typedef {object} Open
 * @property {string} prompt
 * @property {Option[]} options
 * @property {boolean} [many]
 * @property {boolean} [repeats]
 * @property {boolean} [any_number]
 * @property {boolean} [any_card]
 */
/** @typedef {(label: string, value: unknown) => unknown} Settle */

/**
 * @param {Open} open
 * @param {Settle} settle
 * @param {boolean} isAsked Whether the player can already read the prompt.
 */
export function choice(open, settle, isAsked) {
  const heading = !isAsked && element("h3", withSymbols(open.prompt));
  const controls = open.many ? several(open, settle) : one(open, settle);
  return element("div.choice.stack", { role: "group", "aria-label": open.prompt }, heading, controls);
}

/**
 * @param {Open} open
 * @param {Settle} settle
 */
function one(open, settle) {
  const buttons = open.options.map(({ label, value }) => button(element("span", withSymbols(label)), () => settle(label, value)));
  /** @param {string} name */
  const copy = async (name) => {
    if (!(await profileOf(name)).permanent) throw new Error(`${name} is no permanent, so it cannot be copied.`);
    return settle(name, name);
  };
  const search = open.any_card && cardSearch(() => copy);
  return [
    element("div.options", buttons),
    open.any_number && largerNumber(open, settle),
    ...(search ? [search.input, search.results] : []),
  ];
}

/**
 * @param {Open} open
 * @param {Settle} settle
 */
function several({ options, repeats }, settle) {
  const counts = new Map(options.map((option) => [option, 0]));
  /** @param {Option} option */
  const control = (option) =>
    repeats
      ? stepper(option.label, 0, (/** @type {number} */ count) => counts.set(option, count))
      : toggle(option.label, false, (/** @type {boolean} */ on) => counts.set(option, on ? 1 : 0));
  const done = () => {
    const picked = [...counts].filter(([, count]) => count > 0);
    const labels = picked.map(([{ label }, count]) => (repeats ? `${count} ${label.toLowerCase()}` : label));
    const values = picked.flatMap(([{ value }, count]) => Array(count).fill(value));
    return settle(labels.join(", ") || "none", values);
  };
  return [
    element(repeats ? "div.counts" : "div.options", options.map(control)),
    button("That is all", done, { class: "primary" }),
  ];
}

/**
 * The options stop at ten, and each is an object with one key.
 * @param {Open} open
 * @param {Settle} settle
 */
function largerNumber({ options }, settle) {
  const [key] = Object.keys(Object(options[0].value));
  const field = countField("Or more", options.length, 0, LARGEST_COUNT);
  const submit = () => {
    const count = field.read();
    return count === undefined || settle(String(count), { [key]: count });
  };
  return form(submit, field.element, element("button", "That many"));
}
