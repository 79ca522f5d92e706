// Both sides of the board, as tiles to tap.

import { button, toast } from "../controls.js";
import { element, redraw } from "../dom.js";
import * as board from "./board.js";
import { openCard } from "./card-sheet.js";
import { openPicker } from "./picker.js";

const SIDES = [
  { side: board.OPPONENT, title: "Opponent's side", adding: "Add a card to the opponent's side" },
  { side: board.ME, title: "Your side", adding: "Add a card to your side" },
];

export function boardView() {
  const view = element("section.board.card", { "aria-label": "The board" });
  const draw = () => redraw(view, header(), SIDES.map(sideView));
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

function sideView({ side, title, adding }) {
  const tiles = board.permanents().filter((each) => each.controller === side).map(tile);
  const add = button("+ Add a card", () => openPicker(side), { class: "tile add", "aria-label": adding });
  return element("div.side", { role: "group", "aria-label": title }, element("h3", title), element("div.tiles", tiles, add));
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
