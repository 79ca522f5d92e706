// Putting cards on the board by a few letters of their names. It stays open, since a board takes several.

import { button, openSheet, report } from "../controls.js";
import { element, redraw, setText } from "../dom.js";
import * as board from "./board.js";
import { findCards, profileOf } from "./requests.js";

const BASIC_LANDS = ["Plains", "Island", "Swamp", "Mountain", "Forest"];
const SIDES = { [board.ME]: "Your side", [board.OPPONENT]: "Opponent's side" };
const LONGEST_NAME = 200;

export function openPicker(side) {
  const input = element("input", {
    type: "search",
    "aria-label": "A card's name",
    placeholder: "A few letters",
    maxlength: LONGEST_NAME,
    autocomplete: "off",
    autocorrect: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "go",
  });
  const sides = element("div.segments", { role: "group", "aria-label": "Add to" });
  const news = element("p", { role: "status" });
  const undo = element("div");
  const results = element("div.matches");
  let searching = Promise.resolve([]);

  function drawSides() {
    const choose = (chosen) => {
      side = chosen;
      drawSides();
    };
    redraw(sides, Object.entries(SIDES).map(([each, label]) => button(label, () => choose(each), { "aria-pressed": String(each === side) })));
  }

  function tell(words, addedId) {
    const takeBack = () => {
      board.remove([addedId]);
      tell(`${addedId} was taken off.`);
    };
    setText(news, words);
    redraw(undo, addedId && button("Undo", takeBack));
  }

  async function pick(name) {
    const typed = input.value;
    const profile = await profileOf(name);
    // A face whose text is missing has no type line. It goes on, so that answers can say that it may matter.
    if (profile.type_line && !profile.permanent) return tell(`${profile.name} is no permanent, so it cannot go on the board.`);
    const { id } = board.add(profile, side);
    tell(`Added ${id} to ${side === board.ME ? "your" : "the opponent's"} side.`, id);
    if (typed && input.value === typed) await search((input.value = ""));
  }

  async function search(typed) {
    const asked = (searching = findCards(typed));
    if (!typed.trim()) results.replaceChildren(shortcuts(pick));
    const cards = await asked; // even for no letters, so that the laptop is ready for the first
    if (asked !== searching || !typed.trim()) return;
    const rows = cards.map((card) => button(element("span", element("strong", card.name), element("small", card.type_line)), () => pick(card.name), { "aria-label": card.name }));
    results.replaceChildren(...(rows.length ? rows : [element("p.quiet", "No card has a name like that.")]));
  }

  async function pickFirst() {
    const asked = searching;
    searching = Promise.resolve([]); // a second Enter adds nothing
    const [first] = await asked;
    if (first) await pick(first.name);
  }

  const done = button("Done", () => sheet.close(), { class: "primary" });
  const view = element("div.picker.tall.stack", sides, element("div.typing", input, done), element("div.news", news, undo), results);
  view.addEventListener("mousedown", (event) => event.target !== input && event.preventDefault()); // the keyboard stays up
  input.addEventListener("input", () => search(input.value).catch(report));
  input.addEventListener("keydown", (event) => event.key === "Enter" && pickFirst().catch(report));
  const sheet = openSheet("Add cards", view);
  drawSides();
  input.focus();
  search("").catch(report);
}

function shortcuts(pick) {
  const names = new Set([...BASIC_LANDS, ...board.recentCards()]);
  return element("div.options", [...names].map((name) => button(name, () => pick(name))));
}
