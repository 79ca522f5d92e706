// One call in full, a jump or a flip. A card keeps itself up to date with corrections from any phone.

import { aimingButtons, askForAim, contacts, wantsAim } from "./aiming.js";
import { api } from "./api.js";
import { on } from "./connection.js";
import { button, settling, toast } from "./controls.js";
import { copyButton } from "./copying.js";
import { changeCall, decide, measureAgain, nameThrower, openSheetAbout, saveAsTestCase, showToTable, undoOverride, undoRemeasure, useMeasuredCount } from "./corrections.js";
import { element, figure, icon, redraw } from "./dom.js";
import { Evidence } from "./evidence.js";
import { kindOf } from "./kinds.js";
import { drawNames } from "./names.js";
import { cited } from "./citing.js";
import { canSpeak, say } from "./speech.js";
import { keep, nameOf, state, watch } from "./store.js";
import * as words from "./words.js";

const MEASURING_AGAIN = { jump: (jump) => [button("Measure again", () => measureAgain(jump))], flip: aimingButtons };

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
    on("resync", () => this.verdict && api.call(this.verdict).then(keep, () => {}));
    watch(["calls"], () => this.verdict && this.#draw(this.verdict.id));
    watch(["players"], () => this.verdict && this.#drawNames());
  }

  show(verdict) {
    keep(verdict);
    if (verdict.id !== this.verdict?.id) this.#build();
    this.#draw(verdict.id);
  }

  clear() {
    this.verdict = null;
    this.#holder.replaceChildren();
    this.#onToggle(false);
  }

  #draw(id) {
    const [before, verdict] = [this.verdict, state.calls.get(id)];
    this.verdict = verdict;
    const { article, header, figures, evidence, rest } = this.#parts;
    evidence.show(verdict);
    if (["id", "revision", "shown_at"].every((field) => verdict[field] === before?.[field])) return;
    this.#drawNames();
    article.dataset.outcome = verdict.outcome;
    redraw(header, this.#headline(), announcement(verdict));
    redraw(figures, kindOf(verdict).figures(verdict).map((each) => figure(...each)));
    redraw(rest, actions(verdict), element("details", element("summary", "The rulings behind it"), cited(verdict.rulings)));
  }

  #drawNames() {
    const { verdict } = this; // a sheet that asks for a name may outlast it, and must not name the next
    const open = (title) => openSheetAbout(verdict, title);
    drawNames(this.#parts.names, kindOf(verdict).thrower, verdict.player_id, (id) => nameThrower(verdict, id), open);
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
    const speak = () => say(words.spoken(this.verdict, nameOf(this.verdict.player_id))) || toast("This browser has no voice that works offline.");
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
  const undecided = verdict.outcome === "undecided" && !wantsAim(verdict);
  const call = ([outcome, label]) => button(label, () => decide(verdict, outcome), { class: verdict.leaning === outcome && "primary" });
  const cameraHasCall = !verdict.entered || verdict.remeasured || verdict.rest_s !== null;
  const undoable = verdict.override && (verdict.earlier_override || cameraHasCall || verdict.outcome === "no_attempt");
  const countsDiffer = verdict.remeasured && verdict.creatures !== verdict.measured?.creatures;
  const small = (symbol, label, action) => settling(button([icon(symbol), label], () => action(verdict), { class: "chip" }));
  return [
    element("p.sentence", verdict.summary),
    ...(verdict.touched ? contacts(verdict) : []),
    verdict.outcome === "failed" && element("p.shame", words.shame(verdict)),
    undecided && element("p", words.leaning(verdict)),
    verdict.override?.note && element("p.shame", `“${verdict.override.note}”`),
    verdict.override && cameraHasCall && element("p.quiet", `The camera said: ${verdict.measured_summary}`),
    element("ul.tags", words.tags(verdict).map((tag) => element("li", tag))),
    wantsAim(verdict) && element("div.buttons", button("Say what was chosen", () => askForAim(verdict), { class: "primary" })),
    undecided && element("div.buttons", Object.entries(kindOf(verdict).settling).map(call)),
    element(
      "div.chips",
      undoable && small("undo", "Undo", undoOverride),
      verdict.remeasured && small("undo", "Undo measuring", undoRemeasure),
      countsDiffer && small("cleared", `Count the measured ${verdict.measured.creatures}`, useMeasuredCount),
      verdict.upload_id && !verdict.shown_at && small("players", "Show to the table", showToTable),
    ),
  ];
}

function actions(verdict) {
  return element(
    "div.buttons.pairs",
    button("Change the call", () => changeCall(verdict)),
    MEASURING_AGAIN[verdict.kind](verdict),
    verdict.outcome !== "no_attempt" && button(kindOf(verdict).dismissal, () => decide(verdict, "no_attempt")),
    verdict.replay !== "none" && button("Save as test case", () => saveAsTestCase(verdict)),
    copyButton(() => verdict),
    verdict.shown_at && button("Show to the table again", () => showToTable(verdict)),
  );
}
