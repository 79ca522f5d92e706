// One verdict in full, a jump's or a flip's. A card keeps itself up to date with corrections from any phone.

import { api } from "./api.js";
import { on, publish } from "./connection.js";
import { button, settling, toast } from "./controls.js";
import { changeCall, decide, measureAgain, nameJumper, saveAsTestCase, showToTable, undoOverride, undoRemeasure, useMeasuredCount } from "./corrections.js";
import { element, figure, icon, redraw } from "./dom.js";
import { Evidence } from "./evidence.js";
import { FLIP_PARTS } from "./flip-card.js";
import { drawNames } from "./names.js";
import { cited } from "./citing.js";
import { canSpeak, say } from "./speech.js";
import * as words from "./words.js";

const JUMP_PARTS = { who: "Jumper", announcement, figures: figuresOf, actions };
const partsOf = (verdict) => (words.isFlip(verdict) ? FLIP_PARTS : JUMP_PARTS);

export const badge = (verdict) => element("span.badge", icon(verdict.outcome));

export class VerdictCard {
  verdict = null;
  #holder;
  #closable;
  #onToggle;
  #parts = null;

  constructor(holder, { closable = false, onToggle = () => {} } = {}) {
    this.#holder = holder;
    this.#closable = closable;
    this.#onToggle = onToggle;
    for (const event of ["verdict", "flip"]) on(event, (news) => news.id === this.verdict?.id && this.show(news));
    const refresh = () => this.verdict && api.afresh(this.verdict).then((news) => publish(words.eventOf(news), news), () => {});
    on("resync", refresh);
    on("renamed", refresh);
    on("players", () => this.verdict && this.#drawNames());
  }

  show(verdict) {
    if (verdict.id !== this.verdict?.id) this.#build();
    else if (verdict.revision < this.verdict.revision) return;
    const unchanged = verdict.id === this.verdict?.id && verdict.revision === this.verdict.revision;
    this.verdict = verdict;
    const { article, header, figures, evidence, rest } = this.#parts;
    evidence.show(verdict);
    this.#drawNames();
    if (unchanged) return;
    article.dataset.outcome = verdict.outcome;
    redraw(header, this.#headline(), partsOf(verdict).announcement(verdict));
    redraw(figures, partsOf(verdict).figures(verdict));
    redraw(rest, partsOf(verdict).actions(verdict), element("details", element("summary", "The rulings behind it"), cited(verdict.rulings)));
  }

  clear() {
    this.verdict = null;
    this.#holder.replaceChildren();
    this.#onToggle(false);
  }

  #drawNames() {
    drawNames(this.#parts.names, partsOf(this.verdict).who, this.verdict.player, (name) => nameJumper(this.verdict, name));
  }

  #build() {
    const [header, names, figures, rest] = [element("header"), element("div.chips"), element("dl.figures"), element("div.stack")];
    const evidence = new Evidence();
    const below = [element("div.padded", evidence.switcher), figures, element("div.padded", rest)];
    const article = element("article.verdict.card.flush", { "aria-label": "Verdict" }, header, names, evidence.view, below);
    this.#parts = { article, header, names, figures, evidence, rest };
    this.#holder.replaceChildren(article);
    this.#onToggle(true);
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

const wasSent = (verdict) => verdict.upload_id !== null;

function announcement(verdict) {
  const undecided = verdict.outcome === "undecided";
  const call = (outcome, label) =>
    button(label, () => decide(verdict, outcome), { class: verdict.leaning === outcome && "primary" });
  const cameraHasCall = !verdict.entered || verdict.remeasured;
  const undoable = verdict.override && (verdict.earlier_override || cameraHasCall || verdict.outcome === "no_attempt");
  const countsDiffer = verdict.remeasured && verdict.creatures !== verdict.measured.creatures;
  const small = (symbol, label, action) => settling(button([icon(symbol), label], () => action(verdict), { class: "chip" }));
  return [
    element("p.sentence", verdict.summary),
    verdict.outcome === "failed" && element("p.shame", words.shame(verdict)),
    undecided && element("p", words.leaning(verdict)),
    verdict.override?.note && element("p.shame", `“${verdict.override.note}”`),
    verdict.override && cameraHasCall && element("p.quiet", `The camera said: ${verdict.measured_summary}`),
    element("ul.tags", words.tags(verdict).map((tag) => element("li", tag))),
    undecided && element("div.buttons", call("cleared", "It cleared"), call("failed", "It failed")),
    element(
      "div.chips",
      undoable && small("undo", "Undo", undoOverride),
      verdict.remeasured && small("undo", "Undo measuring", undoRemeasure),
      countsDiffer && small("cleared", `Count the measured ${verdict.measured.creatures}`, useMeasuredCount),
      wasSent(verdict) && !verdict.shown_at && small("players", "Show to the table", showToTable),
    ),
  ];
}

function figuresOf(verdict) {
  return [
    figure("Margin", words.margin(verdict) ?? "unknown"),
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
    verdict.shown_at && button("Show to the table again", () => showToTable(verdict)),
  );
}
