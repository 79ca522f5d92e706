// Putting cards on the board by a few letters of their names. It stays open, since a board takes several.

import { button } from "../controls.js";
import { element, redraw, setText } from "../dom.js";
import * as board from "./board.js";
import { cardSearch } from "./card-search.js";
import { openTallSheet } from "./inputs.js";
import { profileOf } from "./requests.js";

const BASIC_LANDS = ["Plains", "Island", "Swamp", "Mountain", "Forest"];

export function openPicker(side) {
  const sides = element("div.chips.one-line", { role: "group", "aria-label": "Add to" });
  const news = element("p", { role: "status" });
  const undo = element("div");

  function drawSides() {
    const choose = (chosen) => {
      side = chosen;
      drawSides();
    };
    redraw(sides, board.sides().map(({ key, name, title }) => button(name ?? title, () => choose(key), { class: "toggle", "aria-pressed": String(key === side) })));
  }

  function tell(words, addedId) {
    const takeBack = () => {
      board.remove([addedId]);
      tell(`${addedId} was taken off.`);
    };
    setText(news, words);
    redraw(undo, addedId && button("Undo", takeBack));
  }

  async function pick(name, to) {
    const profile = await profileOf(name);
    // A face whose text is missing has no type line. It goes on, so that answers can say that it may matter.
    if (profile.type_line && !profile.permanent) return tell(`${profile.name} is no permanent, so it cannot go on the board.`);
    const { id } = board.add(profile, to);
    tell(`Added ${id} to ${board.side(to).inSentence}.`, id);
  }

  const taker = () => {
    const to = side;
    return (name) => pick(name, to);
  };
  const { input, results } = cardSearch(taker, () => [shortcuts((name) => pick(name, side))]);
  const done = button("Done", () => sheet.close(), { class: "primary" });
  const view = element("div.picker.stack", sides, element("div.typing", input, done), element("div.news", news, undo), results);
  view.addEventListener("mousedown", (event) => event.target !== input && event.preventDefault()); // the keyboard stays up
  const sheet = openTallSheet("Add cards", view);
  drawSides();
  sides.querySelector("[aria-pressed=true]")?.scrollIntoView({ inline: "center", block: "nearest" });
  input.focus();
}

function shortcuts(pick) {
  const names = new Set([...BASIC_LANDS, ...board.recentCards()]);
  return element("div.options", [...names].map((name) => button(name, () => pick(name))));
}
