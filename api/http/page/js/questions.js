// "Was that a jump?" Nothing counts until a player answers (H13), and nothing is spoken.

import { announce, showAnswer, showsVerdict } from "./announcing.js";
import { api, urls } from "./api.js";
import { on } from "./connection.js";
import { button, buzz, guarded, settling, toast } from "./controls.js";
import { byId, element, redraw } from "./dom.js";
import { Evidence } from "./evidence.js";
import { callAttention } from "./screens.js";
import { isOnline, liveQuestions, watch } from "./store.js";

/** @import { Question, Refusal } from "./types.js" */

const GONE = 404;

/** Only the newest shows, and beside a verdict only as a strip, so that the verdict stays in sight. */
export function startQuestions() {
  const holder = byId("question");
  let shownId = /** @type {string | undefined} */ (undefined);
  watch(["questions"], (isNews) => {
    const question = liveQuestions()[0];
    if (question?.id === shownId) return;
    shownId = question?.id;
    redraw(holder, question && questionCard(question, !showsVerdict()));
    if (!question || !isNews) return;
    buzz();
    callAttention(question.summary, holder);
  });
  watch(["table"], () => holder.toggleAttribute("hidden", !isOnline()));
  on("verdict-shown", () => holder.querySelector("details")?.removeAttribute("open"));
}

/** @type {(question: Question, open: boolean) => HTMLElement} With `open`, its picture and replay are unfolded. */
export function questionCard(question, open) {
  const evidence = new Evidence();
  evidence.show(question);
  const buttons = element("div.buttons");
  const choose = guarded(buttons, (/** @type {boolean} */ yes) => answer(question, yes));
  buttons.append(settling(button("Yes", () => choose(true), { class: "primary" })), settling(button("No", () => choose(false))));
  const summary = element("summary", element("img", { src: urls.evidence(question), alt: "" }), "Picture and replay");
  const details = element("details", { open }, summary, element("div.stack", evidence.view, evidence.switcher));
  return element(
    "section.question",
    { "aria-label": question.summary },
    element("div", element("h2", question.summary)),
    buttons,
    details,
  );
}

/** @type {(question: Question, yes: boolean) => Promise<void>} */
async function answer(question, yes) {
  try {
    if (!yes) await api.answerNo(question.id);
    else (question.upload_id ? announce : showAnswer)(await api.answerYes(question.id));
  } catch (error) {
    if (/** @type {Refusal} */ (error).status !== GONE) throw error;
    const counted = await api.call(question).catch(() => null);
    if (counted && !yes) toast(`Someone said yes first, so it counts as a ${question.kind}.`);
    if (!counted && yes) toast("Someone said no first, or the question ran out, so it was not counted.");
  }
}
