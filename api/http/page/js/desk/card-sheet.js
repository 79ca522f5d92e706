// One card of the board: what is marked on it, and what can be asked of it.

import { button, field, openSheet, toast } from "../controls.js";
import { element } from "../dom.js";
import { sentence } from "../words.js";
import * as board from "./board.js";
import { QUESTIONS } from "./inquiry.js";
import { openInquiry } from "./inquiry-sheet.js";
import { menu, stepper, toggle } from "./inputs.js";
import { profileOf } from "./requests.js";
import { withSymbols } from "./symbols.js";

const ASKED_OF_ANY_CARD = ["activate", "could-produce"]; // another card may grant it an ability
const USUAL_COUNTER = "+1/+1";

export async function openCard(id) {
  const remove = () => {
    sheet.close();
    toast(`${id} was removed.`, { label: "Undo", run: board.remove([id]) });
  };
  let sheet;
  try {
    const profile = await profileOf(board.permanent(id).card);
    const move = () => {
      board.change(id, { controller: board.otherSide(board.permanent(id).controller) });
      sheet.close();
    };
    const copy = () => {
      board.add(profile, board.permanent(id).controller);
      sheet.close();
    };
    sheet = openSheet(
      id,
      element("p.quiet.type-line", profile.type_line, " ", withSymbols(profile.mana_cost)),
      marks(id, profile),
      element("div.questions", questions(id, profile)),
      knowledge(profile),
      element("div.buttons.upkeep", button("Add another", copy), button("Change sides", move), button("Remove", remove, { class: "danger" })),
    );
  } catch (error) {
    if (!error.status) throw error;
    // The laptop knew this card once, from a catalogue that it no longer has.
    sheet = openSheet(id, element("p", error.message), button("Remove", remove, { class: "danger" }));
  }
}

function questions(id, profile) {
  const offered = Object.keys(QUESTIONS).filter((each) => profile.questions.includes(each) || ASKED_OF_ANY_CARD.includes(each));
  const likeliest = offered.find((each) => profile.questions.includes(each) && each !== "could-produce");
  const ask = (question) => openInquiry(question, board.permanent(id), profile, () => openCard(id));
  return offered.map((each) => button(QUESTIONS[each].asking, () => ask(each), { class: each === likeliest && "primary" }));
}

function marks(id, profile) {
  const permanent = board.permanent(id);
  const hosts = board.permanents().filter((each) => each.id !== id && each.attached_to !== id);
  const hostOptions = hosts.map((each) => ({ label: each.controller === board.ME ? each.id : `${each.id} (opponent's)`, value: each.id }));
  // A creature type or a name is offered only by a question that hangs on it, and must still be open to change.
  const unlisted = permanent.chosen && !profile.chosen.some((each) => each.value === permanent.chosen);
  const chosenOptions = [...profile.chosen, ...(unlisted ? [{ label: permanent.look.chosen, value: permanent.chosen }] : [])];
  const kinds = new Set([USUAL_COUNTER, ...profile.counters, ...Object.keys(permanent.counters ?? {})]);
  const setCount = (kind, count) => board.change(id, { counters: { ...board.permanent(id).counters, [kind]: count } });
  return [
    element(
      "div.buttons",
      toggle("Tapped", Boolean(permanent.tapped), (tapped) => board.change(id, { tapped })),
      toggle("New this turn", Boolean(permanent.new), (isNew) => board.change(id, { new: isNew })),
    ),
    profile.attaches && field("Attached to", menu("Nothing", hostOptions, permanent.attached_to, (host) => board.change(id, { attached_to: host?.value }))),
    chosenOptions.length > 0 && field("Chosen as it entered", menu("Not said", chosenOptions, permanent.chosen, (option) => board.setChosen(id, option))),
    ...[...kinds].map((kind) => stepper(`${kind} counters`, permanent.counters?.[kind] ?? 0, (count) => setCount(kind, count))),
  ];
}

function knowledge(profile) {
  const unread = profile.not_understood.map((bearing) => `Not understood: text that may bear on ${bearing}`);
  const lines = [...profile.abilities.map((ability) => ability.text), ...profile.facts, ...unread];
  const items = (lines.length ? lines : ["Nothing in its text bears on these questions"]).map((line) => element("li", withSymbols(sentence(line))));
  return element("details", element("summary", "What the referee knows of it"), element("ul.facts", items));
}
