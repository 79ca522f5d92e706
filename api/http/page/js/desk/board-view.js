// Each side of the board, as tiles to tap.

import { button, toast } from "../controls.js";
import { element, redraw } from "../dom.js";
import * as board from "./board.js";
import { openCard } from "./card-sheet.js";
import { menu } from "./inputs.js";
import { openPicker } from "./picker.js";
import { MOST_SIDES } from "./sides.js";

export function boardView() {
  const view = element("section.board.card", { "aria-label": "The board" });
  const draw = () => redraw(view, header(), board.sides().map(sideView), board.sides().length < MOST_SIDES && button("Add an opponent", board.addSide, { class: "another-side" }));
  board.onChange(draw);
  draw();
  return view;
}

function header() {
  const hasCards = board.permanents().length > 0;
  const clear = () => toast("The board was cleared.", { label: "Undo", run: board.clear() });
  const advice = hasCards ? "Tap a card to mark it, or to ask." : "Add the cards in play, then tap one to ask about its mana, devour or X.";
  return element(
    "header",
    element("div", element("h2", "Ask about a card"), element("p.quiet", advice)),
    hasCards && button("Clear", clear, { "aria-label": "Clear the board" }),
  );
}

function sideView({ key, name, title, inSentence }) {
  const tiles = board.permanents().filter((each) => each.controller === key).map(tile);
  const add = button("+ Add a card", () => openPicker(key), { class: "add", "aria-label": `Add a card to ${inSentence}` });
  const hasTiles = tiles.length > 0;
  return element(
    "div.side",
    { role: "group", "aria-label": title },
    element("header", element("h3", title), add),
    hasTiles && element("div.tiles", tiles),
    hasTiles && !name && naming(key),
  );
}

/** For cards that were put down before the table had its players. */
function naming(key) {
  const players = board.sides().filter((each) => each.name).map((each) => ({ label: each.title, value: each.key }));
  const give = ({ label, value }) => toast(`The cards are on ${label} now.`, { label: "Undo", run: board.giveSide(key, value) });
  if (!players.length) return null;
  const whose = menu("Whose cards are these?", players, undefined, give);
  whose.setAttribute("aria-label", "Whose cards are these?");
  return whose;
}

function tile(permanent) {
  const marks = board.marksOf(permanent);
  const face = element("span", element("strong", permanent.id), marks.length > 0 && element("small", marks.join(" · ")));
  return button(face, () => openCard(permanent.id), {
    class: permanent.tapped ? "tile tapped" : "tile",
    "data-frame": frameOf(permanent.look),
    "aria-label": [permanent.id, ...marks].join(", "),
  });
}

function frameOf({ colours, type_line: typeLine }) {
  if (colours.length) return colours.length > 1 ? "gold" : colours[0];
  return /\bLand\b/.test(typeLine) ? "land" : "C";
}
