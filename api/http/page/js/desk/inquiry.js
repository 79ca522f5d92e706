// One question about one card, with all that the player has said in asking it.

import * as board from "./board.js";
import { labelsOf, ME, OPPONENT } from "./sides.js";

/** In the order in which a card's sheet offers them. */
export const QUESTIONS = {
  devour: { asking: "What may it devour?" },
  x: { asking: "What does X do?" },
  activate: { asking: "What does tapping it make?" },
  "could-produce": { asking: "What could it produce?" },
};

const NONE_IN_PLAY = "another"; // as a chosen name or type, which the next card added may make untrue
const COMMANDER_FIELDS = ["commander_colours", "opponent_commander_colours"];

/** Whether a choice is also a mark on a card. A host or a type that is not on the board may soon be, so is none. */
const isMarked = ({ field, value }) => field === "copy_of" || (field === "attached_to" && value) || (field === "chosen" && value !== NONE_IN_PLAY);

export class Inquiry {
  /** The question's own fields, such as `x`. */
  fields = {};
  /** For each card that enters to devour, the ids of its victims. */
  meals = new Map();
  /** What the player has settled, in order: {prompt, label, permanent, field, key, value}, or {leftOut: id}. */
  settled = [];
  /** Which of several abilities it is about, in words. */
  abilityNote = null;

  constructor(question, subject) {
    this.question = question;
    this.subject = subject;
    if (question === "devour") this.meals.set(subject.id, []);
  }

  get leftOut() {
    return this.settled.flatMap((each) => each.leftOut ?? []);
  }

  get standing() {
    const entering = this.question === "x" ? [this.subject.id] : this.meals.keys();
    return board.without(board.permanents(), [...entering, ...this.leftOut]);
  }

  /** The question as the laptop takes it. */
  get asked() {
    const labels = this.#labels;
    const battlefield = this.standing.map(board.asOnRecord).map(({ look, ...each }) => ({ ...each, controller: labels.get(each.controller) }));
    const arriving = (id) => {
      const { card, copy_of, chosen } = board.permanent(id) ?? this.subject;
      return { card, copy_of, chosen };
    };
    const entering = [...this.meals.keys()].map((id) => ({ id, ...arriving(id), devours: this.victimsOf(id) }));
    const about = { x: arriving(this.subject.id), devour: { entering } }[this.question] ?? { source: this.subject.id };
    const asked = { battlefield, ...about, ...this.fields };
    for (const { permanent, field, key, value } of this.settled.filter((each) => each.field)) {
      const target = permanent === null ? asked : [...battlefield, ...entering].find((each) => each.id === permanent);
      const said = key ? { [key]: value } : value;
      if (target) target[field] = said?.constructor === Object ? { ...target[field], ...said } : said;
    }
    return asked;
  }

  victimsOf(eater) {
    return this.meals.get(eater).filter((id) => this.standing.some((each) => each.id === id));
  }

  /** A victim can be eaten only once, so it leaves any other meal. */
  feed(eater, victim, isEaten) {
    for (const [id, victims] of this.meals) this.meals.set(id, victims.filter((each) => each !== victim));
    if (isEaten) this.meals.get(eater).push(victim);
  }

  /** What lasts is marked on the board, and so is asked for only once. */
  settle(open, label, value) {
    const choice = { prompt: open.prompt, label, permanent: open.permanent, field: open.field, key: open.key, value };
    this.settled.push(choice);
    this.#mark(choice, { label, value });
  }

  /** Settles it as the player did for an earlier question, if they did. */
  settleAsBefore(open) {
    const before = COMMANDER_FIELDS.includes(open.field) && board.commanderOf(this.#commandersSide(open));
    if (before) this.settle(open, before.label, before.value);
    return Boolean(before);
  }

  /** Later choices may have hung on this one, and go with it. */
  unsettle(choice) {
    for (const each of this.settled.splice(this.settled.indexOf(choice))) {
      if (each === choice || !COMMANDER_FIELDS.includes(each.field)) this.#mark(each, undefined);
    }
  }

  /** For a question that has changed: what was on offer then may not be now. */
  forgetOwnChoices() {
    this.settled = this.settled.filter((each) => each.permanent !== null || each.field === "copy_of");
  }

  /** What the others need, to check the answer against the real table. */
  get notes() {
    const described = (each) => each.id + (board.marksOf(each).length ? ` (${board.marksOf(each).join(", ")})` : "");
    const holding = ({ key, name }) => {
      const cards = this.standing.filter((each) => each.controller === key).map(described).join("; ");
      return cards && `${name ?? (key === this.subject.controller ? "Its controller" : "An opponent")} has ${cards}.`;
    };
    const meal = (eater) => `${eater} devours ${this.victimsOf(eater).join("; ") || "nothing"}.`;
    const owner = board.side(this.subject.controller)?.name;
    return [
      `${owner ? `${owner}'s ` : ""}${this.subject.id}: ${QUESTIONS[this.question].asking}`,
      this.abilityNote,
      ...[...this.meals.keys()].map(meal),
      ...board.sides().map(holding),
      ...this.settled.filter((each) => each.field && !isMarked(each)).map((each) => `${each.prompt} ${each.label}.`),
    ].filter(Boolean);
  }

  get #labels() {
    return labelsOf(board.sides(), this.subject.controller);
  }

  #commandersSide({ field, key }) {
    const wanted = field === "commander_colours" ? ME : (key ?? OPPONENT);
    return [...this.#labels].find(([, label]) => label === wanted)?.[0];
  }

  /** `option` is {label, value}, or undefined to unsay it. */
  #mark(choice, option) {
    const { field } = choice;
    const id = choice.permanent ?? this.subject.id;
    if (COMMANDER_FIELDS.includes(field)) board.setCommander(this.#commandersSide(choice), option);
    if (!isMarked(choice)) return;
    if (field === "chosen") board.setChosen(id, option);
    else board.change(id, { [field]: option?.value });
  }
}
