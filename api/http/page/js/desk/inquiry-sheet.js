// Asking: the question's own controls, then its answer, which follows every tap.

import { button } from "../controls.js";
import { element, redraw } from "../dom.js";
import { counted, sentence } from "../words.js";
import { reasons, result, steps } from "./answer.js";
import * as board from "./board.js";
import { choice } from "./choices.js";
import { openTallSheet, stepper, toggle } from "./inputs.js";
import { Inquiry, QUESTIONS } from "./inquiry.js";
import { isInDoubt, recordOptions } from "./records.js";
import { answerTo, profileOnBoard } from "./requests.js";
import { show } from "./shown.js";
import { ME } from "./sides.js";
import { inBraces, spelledOut, withSymbols } from "./symbols.js";

const FIRST_X = 1;

export async function openInquiry(question, subject, profile, back) {
  const companions = question === "devour" ? await otherDevourers(subject) : [];
  new InquirySheet(new Inquiry(question, subject), profile, companions, back).ask();
}

async function otherDevourers({ id, controller }) {
  const others = board.permanents().filter((each) => each.controller === controller && each.id !== id);
  const profiles = await Promise.all(others.map((each) => profileOnBoard(each).catch(() => null))); // the answer tells of a fault
  return others.filter((_, at) => profiles[at]?.questions.includes("devour")).map((each) => each.id);
}

class InquirySheet {
  #inquiry;
  #abilities;
  #ability = null;
  #companions;
  #edible = null;
  #latest = null;
  #offers = element("div.stack");
  #settled = element("ul.settled", { "aria-label": "What you said" });
  #answer = element("div.stack", { role: "region", "aria-label": "Answer", "aria-live": "polite", tabindex: -1 });
  #sheet;

  constructor(inquiry, profile, companions, back) {
    const { question, subject } = (this.#inquiry = inquiry);
    this.#abilities = profile.abilities; // as printed, until an answer says what they are on this board
    this.#companions = companions;
    if (question === "x") inquiry.fields = { x: FIRST_X, cast: true };
    if (question === "activate") inquiry.fields = { ability: "own" };
    const side = board.side(subject.controller);
    const view = element(
      "div.inquiry.stack",
      element("div.asked", element("h3", QUESTIONS[question].asking), button("Back", back, { "aria-label": "Back to the card" })),
      side.key !== ME && element("p.quiet", `Here “you” means ${side.name ?? "that opponent"}.`),
      question === "x" && this.#xControls(),
      this.#offers,
      this.#settled,
      this.#answer,
    );
    this.#sheet = openTallSheet(subject.id, view);
  }

  async ask() {
    const doubtful = this.#inquiry.standing.find((each) => isInDoubt(each, board.permanents()));
    if (doubtful) return this.#askWhichRecord(doubtful.id);
    const asking = (this.#latest = answerTo(this.#inquiry.question, this.#inquiry.asked));
    this.#answer.setAttribute("aria-busy", "true");
    const { answer, error } = await asking.then((answer) => ({ answer }), (error) => ({ error }));
    if (asking !== this.#latest) return;
    if (answer?.open.length && this.#inquiry.settleAsBefore(answer.open[0])) return this.ask();
    this.#answer.removeAttribute("aria-busy");
    this.#abilities = answer?.abilities ?? this.#abilities;
    this.#ability = answer?.ability ?? this.#inquiry.fields.ability;
    this.#edible = answer?.may_devour ?? this.#edible;
    this.#inquiry.abilityNote = this.#whichAbility();
    redraw(this.#offers, this.#abilityButtons(), this.#companionButtons(), [...this.#inquiry.meals.keys()].flatMap((eater) => this.#victimButtons(eater)));
    redraw(this.#settled, this.#inquiry.settled.map((said) => this.#said(said)));
    this.#answer.replaceChildren(...(answer ? this.#answered(answer) : this.#refused(error)).flat().filter(Boolean));
  }

  #askWhichRecord(id) {
    const link = (_, record) => {
      board.changeLook(id, { record });
      return this.#moveOn();
    };
    this.#answer.replaceChildren(choice({ prompt: `Which of the table's is ${id}?`, options: recordOptions() }, link, false));
  }

  #change(fields) {
    Object.assign(this.#inquiry.fields, fields);
    this.#inquiry.forgetOwnChoices();
    this.ask();
  }

  /** For a tap on a button that the next answer will not have. */
  #moveOn() {
    this.#answer.focus({ preventScroll: true });
    return this.ask();
  }

  #xControls() {
    return element(
      "div.x-controls",
      stepper("X", FIRST_X, (x) => this.#change({ x })),
      toggle("Not cast", false, (notCast) => this.#change({ cast: !notCast })),
    );
  }

  #whichAbility() {
    const ability = this.#inquiry.question === "activate" && this.#abilities.length > 1 && this.#abilities[this.#ability];
    if (!ability) return null;
    const which = ability.granted_by ? `the ability from ${ability.granted_by}` : "its own ability";
    return `This is ${which}, “${inBraces(ability.text)}”. It has ${counted(this.#abilities.length - 1, "other")}.`;
  }

  #abilityButtons() {
    if (this.#inquiry.question !== "activate" || this.#abilities.length < 2) return null;
    const offer = ({ index, text, granted_by: giver }) =>
      button(element("span", withSymbols(text), giver && element("small", `from ${giver}`)), () => this.#change({ ability: index }), {
        class: "toggle",
        "aria-pressed": String(index === this.#ability),
      });
    const ownFirst = [...this.#abilities.filter((each) => !each.granted_by), ...this.#abilities.filter((each) => each.granted_by)];
    return [
      element("p.quiet", `It has ${this.#abilities.length} abilities on this board.`),
      element("div.abilities", { role: "group", "aria-label": "Which ability?" }, ownFirst.map(offer)),
    ];
  }

  #companionButtons() {
    const { meals } = this.#inquiry;
    const offer = (id) =>
      toggle(`${id} enters too`, meals.has(id), (enters) => {
        if (enters) meals.set(id, []);
        else meals.delete(id);
        this.#change({});
      });
    return this.#companions.length > 0 && element("div.options", { role: "group", "aria-label": "Entering with it" }, this.#companions.map(offer));
  }

  #victimButtons(eater) {
    if (!this.#edible?.[eater]) return [];
    const inquiry = this.#inquiry;
    const who = inquiry.meals.size > 1 ? eater : "It";
    const victims = this.#edible[eater].filter((id) => !inquiry.leftOut.includes(id));
    const offer = (id) =>
      toggle(id, inquiry.victimsOf(eater).includes(id), (isEaten) => {
        inquiry.feed(eater, id, isEaten);
        this.#change({});
      }, { "aria-label": inquiry.meals.size > 1 && `${id}, for ${eater}` });
    if (!victims.length) return [element("p", `${who} can devour nothing on this board.`)];
    return [
      element("p", `${who} may devour any of these, or none. Tap those that it does.`),
      element("div.options", { role: "group", "aria-label": `${who} may devour` }, victims.map(offer)),
    ];
  }

  #said(said) {
    const undo = () => {
      this.#inquiry.unsettle(said);
      return this.#moveOn();
    };
    const [words, action] = said.leftOut
      ? [element("p", element("strong", said.leftOut), " is left out."), "Put back"]
      : [element("p", element("span.quiet", withSymbols(said.prompt)), " ", element("strong", withSymbols(said.label))), "Change"];
    return element("li", words, button(action, undo, { "aria-label": `${action}: ${spelledOut(said.leftOut ?? said.label)}` }));
  }

  #answered(answer) {
    const [open] = answer.open; // one at a time, since the next may hang on it
    const share = async () => {
      await show(this.#inquiry);
      this.#sheet.close();
    };
    const settle = (label, value) => {
      this.#inquiry.settle(open, label, value);
      return this.#moveOn();
    };
    if (open) {
      const isAsked = answer.summary.includes(open.prompt);
      return [result(isAsked ? { ...answer, summary: `That depends. ${open.prompt}` } : answer, this.#inquiry.leftOut), choice(open, settle, isAsked)];
    }
    return [result(answer, this.#inquiry.leftOut), steps(answer), button("Show the table", share, { class: "primary" }), reasons(answer)];
  }

  #refused(error) {
    const unread = error.problem?.leave_out;
    const leaveOut = () => {
      this.#inquiry.settled.push({ leftOut: unread });
      return this.#moveOn();
    };
    return [
      element("div.result", { "data-outcome": "undecided" }, element("p.amount", "No answer"), element("p.sentence", withSymbols(sentence(error.message)))),
      unread && button(`Leave out ${unread} and ask again`, leaveOut, { class: "primary" }),
      !error.status && button("Ask again", () => this.ask(), { class: "primary" }),
    ];
  }
}
