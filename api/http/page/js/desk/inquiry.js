// One question about one card, with all that the player has said in asking it.

import * as board from "./board.js";

/** In the order in which a card's sheet offers them. A card that is `entering` is not yet on the battlefield. */
export const QUESTIONS = {
  devour: { asking: "What may it devour?", entering: true },
  x: { asking: "What does X do?", entering: true },
  activate: { asking: "What does tapping it make?" },
  "could-produce": { asking: "What could it produce?" },
};

const NONE_IN_PLAY = "another"; // as a chosen name or type, which the next card added may make untrue
const LASTING_FIELDS = ["commander_colours", "opponent_commander_colours"];

export class Inquiry {
  /** The question's own fields, such as `x`. */
  fields = {};
  devours = [];
  /** What the player has settled, in order: {prompt, label, permanent, field, value}, or {leftOut: id}. */
  settled = [];

  constructor(question, subject) {
    this.question = question;
    this.subject = subject;
  }

  get leftOut() {
    return this.settled.flatMap((each) => each.leftOut ?? []);
  }

  /** What enters is always "mine" to the rules, so a question about the opponent's card is put from their seat. */
  get fromOpponentsSeat() {
    return Boolean(QUESTIONS[this.question].entering) && this.subject.controller === board.OPPONENT;
  }

  get standing() {
    const entering = QUESTIONS[this.question].entering ? [this.subject.id] : [];
    return board.without(board.permanents(), [...entering, ...this.leftOut]);
  }

  /** The question as the laptop takes it. */
  get asked() {
    const { id, card } = this.subject;
    const seated = (side) => (this.fromOpponentsSeat ? board.otherSide(side) : side);
    const battlefield = this.standing.map(({ look, ...each }) => ({ ...each, controller: seated(each.controller) }));
    const devours = this.devours.filter((victim) => !this.leftOut.includes(victim));
    const about = { x: { card }, devour: { entering: [{ id, card, devours }] } }[this.question] ?? { source: id };
    const asked = { battlefield, ...about, ...this.fields };
    const named = [...battlefield, ...(asked.entering ?? [])];
    for (const { permanent, field, value } of this.settled.filter((each) => each.field)) {
      const target = permanent === null ? asked : named.find((each) => each.id === permanent);
      if (target) target[field] = value?.constructor === Object ? { ...target[field], ...value } : value;
    }
    return asked;
  }

  /** A type chosen as a card entered is a fact of the board, and is asked for only once. */
  settle(open, label, value) {
    this.settled.push({ prompt: open.prompt, label, permanent: open.permanent, field: open.field, value });
    if (this.#isOfTheBoard(open) && value !== NONE_IN_PLAY) board.setChosen(open.permanent, { label, value });
    if (this.#isLasting(open)) board.setCommander(open.field, { label, value });
  }

  /** Settles it as the player did for an earlier question, if they did. */
  settleAsBefore(open) {
    const before = this.#isLasting(open) && board.commanders()[open.field];
    if (before) this.settle(open, before.label, before.value);
    return Boolean(before);
  }

  /** Later choices may have hung on this one, and go with it. */
  unsettle(choice) {
    for (const each of this.settled.splice(this.settled.indexOf(choice))) {
      if (this.#isOfTheBoard(each)) board.setChosen(each.permanent, undefined);
      if (each === choice && this.#isLasting(each)) board.setCommander(each.field, undefined);
    }
  }

  /** For a question that has changed: what was on offer then may not be now. */
  forgetOwnChoices() {
    this.settled = this.settled.filter((each) => each.permanent !== null);
  }

  /** What the others need, to check the answer against the real table. */
  get notes() {
    const described = (each) => each.id + (board.marksOf(each).length ? ` (${board.marksOf(each).join(", ")})` : "");
    const sideOf = (side) => this.standing.filter((each) => each.controller === side).map(described).join(", ");
    const [own, others] = [sideOf(this.subject.controller), sideOf(board.otherSide(this.subject.controller))];
    return [
      own && `Its controller has ${own}.`,
      others && `The other side has ${others}.`,
      ...this.settled.filter((each) => each.field).map((each) => `${each.prompt} ${each.label}.`),
    ].filter(Boolean);
  }

  #isLasting({ field }) {
    return LASTING_FIELDS.includes(field) && !this.fromOpponentsSeat;
  }

  #isOfTheBoard({ field, permanent }) {
    return field === "chosen" && board.permanent(permanent) !== undefined;
  }
}
