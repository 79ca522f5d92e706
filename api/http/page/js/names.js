// Picking a player with one tap.

import { api } from "./api.js";
import { on } from "./connection.js";
import { button, openSheet } from "./controls.js";
import { element, icon, redraw } from "./dom.js";
import { form, nameField } from "./fields.js";

export let roster = { up: null, items: [] };
on("players", (news) => (roster = news)); // first of all its listeners, since they import this module

const namesOf = (players) => players.map((player) => player.name);
export const namesAtTable = () => namesOf(roster.items.filter((player) => !player.away));

export const chip = (name, pressed, action) => button(element("span", name), action, { class: "chip", "aria-pressed": String(pressed) });

/** Draws a row of the names at the table. A tap on the chosen one chooses nobody. */
export function drawNames(row, label, chosen, choose) {
  const names = [...new Set([...namesAtTable(), chosen].filter(Boolean))];
  const add = () => askForName(label, choose);
  row.setAttribute("role", "group");
  row.setAttribute("aria-label", label);
  redraw(
    row,
    element("span.caption", { "aria-hidden": "true" }, label),
    names.map((name) => chip(name, name === chosen, () => choose(name === chosen ? null : name))),
    button([icon("plus"), !names.length && "Add a name"], add, { class: "chip more", "aria-label": "Add a name" }),
  );
  const beyondTheEdge = row.querySelector("[aria-pressed=true]")?.getBoundingClientRect().right - row.getBoundingClientRect().right;
  if (beyondTheEdge > 0) row.scrollLeft += beyondTheEdge; // another phone may choose a name that is out of sight here
}

/** A name field with the names at the table beneath it, so that none is typed twice. */
export function withNames(field) {
  const row = element("div.chips");
  const draw = () => {
    const typed = field.input.value.trim();
    redraw(row, namesAtTable().map((name) => chip(name, name === typed, () => field.set(name === typed ? null : name))));
  };
  field.input.addEventListener("input", draw);
  draw();
  return [field.element, row];
}

function askForName(title, choose) {
  const name = nameField("Name", null, { after: element("button.primary", "Add") });
  const seat = async (typed) => {
    if (!typed) return;
    await choose((await api.addPlayer(typed)).name);
    sheet.close();
  };
  const away = namesOf(roster.items.filter((player) => player.away)).map((each) => chip(each, false, () => seat(each)));
  const sheet = openSheet(title, form(() => seat(name.read()), name.element), element("div.chips", away));
  name.input.focus();
}
