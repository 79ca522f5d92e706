// One card of the board: what is marked on it, and what can be asked of it.

import { button, field, openSheet, toast } from "../controls.js";
import { element } from "../dom.js";
import { sentence } from "../words.js";
import * as board from "./board.js";
import { choice } from "./choices.js";
import { QUESTIONS } from "./inquiry.js";
import { openInquiry } from "./inquiry-sheet.js";
import { menu, openTallSheet } from "./inputs.js";
import { copying, marks } from "./marks.js";
import { profileOf, profileOnBoard } from "./requests.js";
import { withSymbols } from "./symbols.js";

const ASKED_OF_ANY_CARD = ["activate", "could-produce"]; // another card may grant it an ability

export async function openCard(id) {
  const remove = () => {
    sheet.close();
    toast(`${id} was removed.`, { label: "Undo", run: board.remove([id]) });
  };
  let sheet;
  if (!board.permanent(id)) return toast(`${id} is no longer on the board.`);
  try {
    const [printed, profile] = await Promise.all([profileOf(board.permanent(id).card), profileOnBoard(board.permanent(id))]);
    const another = () => {
      board.add(printed, board.permanent(id).controller);
      sheet.close();
    };
    sheet = openSheet(
      id,
      element("p.quiet.type-line", printed.type_line, " ", withSymbols(printed.mana_cost)),
      copying(id, printed.copies, () => pickOriginal(id), () => openCard(id)),
      marks(id, profile),
      element("div.questions", questions(id, profile, printed)),
      knowledge(profile),
      sideMenu(id),
      element("div.buttons.upkeep", button("Add another", another), button("Remove", remove, { class: "danger" })),
    );
    board.onChange(() => board.permanent(id) || sheet.close(), sheet.signal); // another tab has taken it off
  } catch (error) {
    if (!error.status) throw error;
    // The laptop knew this card once, from a catalogue that it no longer has.
    sheet = openSheet(id, element("p", error.message), button("Remove", remove, { class: "danger" }));
  }
}

function questions(id, profile, printed) {
  const suits = (question) => (question === "x" ? printed : profile).questions.includes(question);
  const offered = Object.keys(QUESTIONS).filter((each) => suits(each) || ASKED_OF_ANY_CARD.includes(each));
  const likeliest = offered.find((each) => suits(each) && each !== "could-produce");
  const ask = (question) => openInquiry(question, board.permanent(id), profile, () => openCard(id));
  return offered.map((each) => button(QUESTIONS[each].asking, () => ask(each), { class: each === likeliest && "primary" }));
}

function sideMenu(id) {
  const { controller } = board.permanent(id);
  const others = board.sides().filter((each) => each.key !== controller).map((each) => ({ label: each.title, value: each.key }));
  return field("Whose it is", menu(board.side(controller).title, others, undefined, (side) => board.change(id, { controller: side?.value ?? controller })));
}

function pickOriginal(id) {
  const names = new Set(board.permanents().filter((each) => each.id !== id).map((each) => each.copy_of || each.card));
  const options = [...[...names].map((name) => ({ label: name, value: name })), { label: "Nothing that matters here", value: false }];
  const settle = (_, original) => {
    board.change(id, { copy_of: original });
    return openCard(id);
  };
  openTallSheet(id, choice({ prompt: "What is it a copy of?", options, any_card: true }, settle, false));
}

function knowledge(profile) {
  const unread = profile.not_understood.map((bearing) => `Not understood: text that may bear on ${bearing}`);
  const lines = [...profile.abilities.map((ability) => ability.text), ...profile.facts, ...unread];
  const items = (lines.length ? lines : ["Nothing in its text bears on these questions"]).map((line) => element("li", withSymbols(sentence(line))));
  return element("details", element("summary", "What the referee knows of it"), element("ul.facts", items));
}
