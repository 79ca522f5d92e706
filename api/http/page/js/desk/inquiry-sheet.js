// Asking: the question's own controls, then its answer, which follows every tap.

import { button, openSheet } from "../controls.js";
import { element, redraw } from "../dom.js";
import { countField, form } from "../fields.js";
import { sentence } from "../words.js";
import { reasons, result, steps } from "./answer.js";
import { LARGEST_COUNT, stepper, toggle } from "./inputs.js";
import { Inquiry, QUESTIONS } from "./inquiry.js";
import { answerTo } from "./requests.js";
import { show } from "./shown.js";
import { withSymbols } from "./symbols.js";

const FIRST_X = 1;

export function openInquiry(question, subject, profile, back) {
  new InquirySheet(new Inquiry(question, subject), profile, back).ask();
}

class InquirySheet {
  #inquiry;
  #abilities;
  #victims = null;
  #latest = null;
  #offers = element("div.stack");
  #settled = element("ul.settled", { "aria-label": "What you said" });
  #answer = element("div.stack", { role: "region", "aria-label": "Answer", "aria-live": "polite", tabindex: -1 });
  #sheet;

  constructor(inquiry, profile, back) {
    const { question, subject } = (this.#inquiry = inquiry);
    this.#abilities = profile.abilities; // as printed, until an answer says what they are on this board
    if (question === "x") inquiry.fields = { x: FIRST_X, cast: true };
    if (question === "activate") inquiry.fields = { ability: profile.abilities.find((each) => each.makes_mana)?.index ?? 0 };
    const view = element(
      "div.inquiry.tall.stack",
      element("div.asked", element("h3", QUESTIONS[question].asking), button("Back", back, { "aria-label": "Back to the card" })),
      inquiry.fromOpponentsSeat && element("p.quiet", "Asked from your opponent's seat: “you” means them."),
      question === "x" && this.#xControls(),
      this.#offers,
      this.#settled,
      this.#answer,
    );
    this.#sheet = openSheet(subject.id, view);
  }

  async ask() {
    const asking = (this.#latest = answerTo(this.#inquiry.question, this.#inquiry.asked));
    this.#answer.setAttribute("aria-busy", "true");
    const { answer, error } = await asking.then((answer) => ({ answer }), (error) => ({ error }));
    if (asking !== this.#latest) return;
    if (answer?.open.length && this.#inquiry.settleAsBefore(answer.open[0])) return this.ask();
    this.#answer.removeAttribute("aria-busy");
    this.#abilities = answer?.abilities ?? this.#abilities;
    this.#victims = answer?.may_devour?.[this.#inquiry.subject.id] ?? this.#victims;
    redraw(this.#offers, this.#abilityButtons(), this.#victimButtons());
    redraw(this.#settled, this.#inquiry.settled.map((choice) => this.#said(choice)));
    this.#answer.replaceChildren(...(answer ? this.#answered(answer) : this.#refused(error)).flat().filter(Boolean));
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

  #abilityButtons() {
    if (this.#inquiry.question !== "activate" || this.#abilities.length < 2) return null;
    const offer = ({ index, text }) =>
      button(element("span", withSymbols(text)), () => this.#change({ ability: index }), {
        class: "toggle",
        "aria-pressed": String(index === this.#inquiry.fields.ability),
      });
    return element("div.abilities", { role: "group", "aria-label": "Which ability?" }, this.#abilities.map(offer));
  }

  #victimButtons() {
    if (this.#victims === null) return null;
    const inquiry = this.#inquiry;
    const victims = this.#victims.filter((id) => !inquiry.leftOut.includes(id));
    const offer = (id) =>
      toggle(id, inquiry.devours.includes(id), (eaten) => {
        inquiry.devours = victims.filter((each) => (each === id ? eaten : inquiry.devours.includes(each)));
        this.#change({});
      });
    if (!victims.length) return element("p", "Nothing on this board can be devoured by it.");
    return [
      element("p", "It may devour any of these, or none. Tap those that it does."),
      element("div.options", { role: "group", "aria-label": "It may devour" }, victims.map(offer)),
    ];
  }

  #said(choice) {
    const undo = () => {
      this.#inquiry.unsettle(choice);
      return this.#moveOn();
    };
    const [words, action] = choice.leftOut
      ? [element("p", element("strong", choice.leftOut), " is left out."), "Put back"]
      : [element("p", element("span.quiet", choice.prompt), " ", element("strong", withSymbols(choice.label))), "Change"];
    return element("li", words, button(action, undo, { "aria-label": `${action}: ${choice.leftOut ?? choice.label}` }));
  }

  #answered(answer) {
    const [open] = answer.open; // one at a time, since the next may hang on it
    const share = async () => {
      await show(this.#inquiry);
      this.#sheet.close();
    };
    return [
      result(answer, this.#inquiry.leftOut),
      open && this.#choice(open, answer.summary),
      steps(answer),
      button("Show the table", share, { class: !open && "primary" }),
      reasons(answer),
    ];
  }

  #choice(open, summary) {
    const settle = (label, value) => {
      this.#inquiry.settle(open, label, value);
      return this.#moveOn();
    };
    const ticked = new Set();
    const settleTicked = () => {
      const options = open.options.filter((option) => ticked.has(option));
      return settle(options.map((each) => each.label).join(", ") || "none", options.map((each) => each.value));
    };
    const offer = (option) => {
      const label = element("span", withSymbols(option.label));
      if (open.many) return toggle(label, false, (on) => (on ? ticked.add(option) : ticked.delete(option)));
      return button(label, () => settle(option.label, option.value));
    };
    return element(
      "div.choice.stack",
      { role: "group", "aria-label": open.prompt },
      !summary.includes(open.prompt) && element("h3", withSymbols(open.prompt)),
      element("div.options", open.options.map(offer)),
      open.any_number && largerNumber(open, settle),
      open.many && button("That is all", settleTicked, { class: "primary" }),
    );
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

/** The options stop at ten, and each is an object with one key. */
function largerNumber(open, settle) {
  const [key] = Object.keys(open.options[0].value);
  const field = countField("Or more", open.options.length, 0, LARGEST_COUNT);
  const submit = () => {
    const count = field.read();
    return count === undefined || settle(String(count), { [key]: count });
  };
  return form(submit, field.element, element("button", "That many"));
}
