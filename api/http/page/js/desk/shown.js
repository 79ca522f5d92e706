// The answer that a player has shown to the table, on every phone until it is put away.

import { on } from "../connection.js";
import { button, toast } from "../controls.js";
import { byId, element, icon, redraw } from "../dom.js";
import { recall, remember } from "../memory.js";
import { goTo } from "../screens.js";
import { reasons, result, steps } from "./answer.js";
import { showToTable } from "./requests.js";

const STILL_NEWS_MS = 10 * 60_000; // the board that it was about has changed by then

const holders = () => [...document.querySelectorAll("[data-shown-answer]")];
let shownId = null;
let expiry;

export function startShowing() {
  on("answer", take);
  // On the Table screen it must not push a new verdict out of sight.
  on("verdict", (verdict) => verdict.revision === 0 && holders().filter((each) => !byId("desk").contains(each)).forEach((each) => each.replaceChildren()));
}

export async function show(inquiry) {
  take(await showToTable(inquiry));
  toast("Every phone at the table shows it now.");
  scrollTo(0, 0);
}

/** A phone that reconnects is told of the latest answer again. */
function take(shown) {
  const freshMs = Math.min(STILL_NEWS_MS, Date.parse(shown.shown_at) + STILL_NEWS_MS - Date.now());
  if (shown.id === shownId || shown.id === recall("answer-put-away") || freshMs <= 0) return;
  shownId = shown.id;
  for (const holder of holders()) redraw(holder, card(shown));
  clearTimeout(expiry);
  expiry = setTimeout(putAway, freshMs);
  byId("announcer").textContent = shown.answer.summary;
  if (!holders().some((holder) => holder.offsetParent) || scrollY > 0) toast(shown.answer.summary, { label: "Show", run: () => goTo("rulings") });
}

function putAway() {
  remember("answer-put-away", shownId);
  for (const holder of holders()) holder.replaceChildren();
}

function card({ answer, left_out: leftOut, notes }) {
  return element(
    "article.shown.card",
    { "aria-label": "Shown to the table" },
    element("header", element("h2", "Shown to the table"), button(icon("close"), putAway, { class: "bare", "aria-label": "Put the answer away" })),
    result(answer, leftOut),
    steps(answer),
    element("details", element("summary", "The board and the rulings"), element("div.stack", notes.map((note) => element("p", note)), reasons(answer))),
  );
}
