// One verdict in full. A card keeps itself up to date with corrections from any phone.

import { api } from "./api.js";
import { on, publish } from "./connection.js";
import { button, toast } from "./controls.js";
import { changeCall, decide, measureAgain, saveAsTestCase, undoOverride, undoRemeasure } from "./corrections.js";
import { element, figure, icon, redraw } from "./dom.js";
import { Evidence } from "./evidence.js";
import { cited } from "./rulings.js";
import { canSpeak, say } from "./speech.js";
import * as words from "./words.js";

export const badge = (verdict) => element("span.badge", icon(verdict.outcome));

export class VerdictCard {
  verdict = null;
  #holder;
  #closable;
  #parts = null;

  constructor(holder, { closable = false } = {}) {
    this.#holder = holder;
    this.#closable = closable;
    on("verdict", (news) => news.id === this.verdict?.id && this.show(news));
    on("resync", () => this.verdict && api.verdict(this.verdict.id).then((news) => publish("verdict", news), () => {}));
  }

  show(verdict) {
    if (verdict.id !== this.verdict?.id) this.#build();
    else if (verdict.revision < this.verdict.revision) return;
    const unchanged = verdict.id === this.verdict?.id && verdict.revision === this.verdict.revision;
    this.verdict = verdict;
    const { article, header, figures, evidence, rest } = this.#parts;
    evidence.show(verdict);
    if (unchanged) return;
    article.dataset.outcome = verdict.outcome;
    redraw(header, this.#headline(), announcement(verdict));
    redraw(figures, figuresOf(verdict));
    redraw(rest, actions(verdict), cited(verdict.rulings));
  }

  clear() {
    this.verdict = null;
    this.#holder.replaceChildren();
  }

  #build() {
    const [header, figures, rest] = [element("header"), element("dl.figures"), element("div.stack")];
    const evidence = new Evidence();
    const below = element("div.padded", evidence.switcher, rest);
    const article = element("article.verdict.card.flush", { "aria-label": "Verdict" }, header, figures, evidence.view, below);
    this.#parts = { article, header, figures, evidence, rest };
    this.#holder.replaceChildren(article);
  }

  #headline() {
    const speak = () => say(words.spoken(this.verdict)) || toast("This browser has no voice that works offline.");
    return element(
      "div.headline",
      badge(this.verdict),
      element("h2", words.HEADLINES[this.verdict.outcome]),
      canSpeak && button(icon("speaker"), speak, { class: "bare", "aria-label": "Read aloud" }),
      this.#closable && button(icon("close"), () => this.clear(), { class: "bare", "aria-label": "Put the verdict away" }),
    );
  }
}

function announcement(verdict) {
  const undecided = verdict.outcome === "undecided";
  const call = (outcome, label) =>
    button(label, () => decide(verdict, outcome), { class: verdict.leaning === outcome && "primary" });
  const cameraHasCall = !verdict.entered || verdict.remeasured;
  const undoable = verdict.override && (cameraHasCall || verdict.outcome === "no_attempt");
  const choices = [
    undecided && call("cleared", "It cleared"),
    undecided && call("failed", "It failed"),
    undoable && button("Undo", () => undoOverride(verdict), { class: "undo" }),
    verdict.remeasured && button("Undo measuring", () => undoRemeasure(verdict), { class: "undo" }),
  ].filter(Boolean);
  return [
    element("p.sentence", verdict.summary),
    verdict.outcome === "failed" && element("p.shame", words.shame(verdict)),
    undecided && element("p", words.leaning(verdict)),
    verdict.override?.note && element("p.shame", `“${verdict.override.note}”`),
    verdict.override && cameraHasCall && element("p.quiet", `The camera said: ${verdict.measured_summary}`),
    element("ul.tags", words.tags(verdict).map((tag) => element("li", tag))),
    choices.length > 0 && element("div.buttons", choices),
  ];
}

function figuresOf(verdict) {
  return [
    figure(["Margin", words.uncertainty(verdict)].filter(Boolean).join(" "), words.margin(verdict) ?? "unknown"),
    figure("Creatures", verdict.creatures),
    figure("Counters", verdict.counters),
  ];
}

function actions(verdict) {
  return element(
    "div.buttons.pairs",
    button("Change the call", () => changeCall(verdict)),
    button("Measure again", () => measureAgain(verdict)),
    verdict.outcome !== "no_attempt" && button("Not an attempt", () => decide(verdict, "no_attempt")),
    verdict.replay !== "none" && button("Save as test case", () => saveAsTestCase(verdict)),
  );
}
