// Picking a player with one tap.

import { api } from "./api.js";
import { button, openSheet } from "./controls.js";
import { element, icon, redraw } from "./dom.js";
import { form, nameField } from "./fields.js";
import { nameOf, state, watch } from "./store.js";

export const chip = (name, pressed, action) => button(name, action, { class: "chip", "aria-pressed": String(pressed) });

/** Those at the table. `choose` is given an id, or null for a tap on the chosen one. */
export function nameChips(chosenId, choose) {
  const offered = state.players.items.filter(({ id, away }) => !away || id === chosenId);
  return offered.map(({ id, name }) => chip(name, id === chosenId, () => choose(id === chosenId ? null : id)));
}

/** Draws a row of the names at the table, and a way to add one, in the sheet that `open` opens. */
export function drawNames(row, label, chosenId, choose, open = openSheet) {
  const chips = nameChips(chosenId, choose);
  const add = () => askForName(open(label), choose);
  row.setAttribute("role", "group");
  row.setAttribute("aria-label", label);
  redraw(
    row,
    element("span.caption", { "aria-hidden": "true" }, label),
    chips,
    button([icon("plus"), !chips.length && "Add a name"], add, { class: "chip more", "aria-label": "Add a name" }),
  );
}

/**
 * A name field with the names at the table beneath it, so that none is typed twice. It follows a renaming.
 * `read` gives a request's field: `KEY_id` for a known player, or else `KEY`.
 */
export function playerField(label, key, name, until, options) {
  const [field, row] = [nameField(label, name, options), element("div.chips")];
  let chosenId = null;
  const draw = () => {
    chosenId = state.players.items.find((player) => player.name === field.input.value.trim())?.id ?? null;
    redraw(row, nameChips(chosenId, (id) => field.set(nameOf(id))));
  };
  field.input.addEventListener("input", draw);
  watch(["players"], () => (chosenId && nameOf(chosenId) !== field.input.value.trim() ? field.set(nameOf(chosenId)) : draw()), until);
  return {
    element: [field.element, row],
    set: field.set,
    read() {
      const typed = field.read();
      if (typed !== undefined) return chosenId ? { [`${key}_id`]: chosenId } : { [key]: typed };
    },
  };
}

function askForName(sheet, choose) {
  const name = nameField("Name", null, { after: element("button.primary", "Add") });
  const seat = async (id) => {
    await choose(id);
    sheet.close();
  };
  const add = async (typed) => typed && seat((await api.addPlayer(typed)).id);
  const back = ({ id }) => api.editPlayer(id, { away: false }).then(() => seat(id));
  const away = state.players.items.filter((player) => player.away).map((player) => chip(player.name, false, () => back(player)));
  sheet.show(form(() => add(name.read()), name.element), element("div.chips", away));
  name.input.focus();
}
