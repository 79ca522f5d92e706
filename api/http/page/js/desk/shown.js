// The answer that a player has shown to the table, on every phone until it is put away.

import { on } from "../connection.js";
import { button, toast } from "../controls.js";
import { byId, element, icon, redraw } from "../dom.js";
import { recall, remember } from "../memory.js";
import { currentScreen, goTo, markNews } from "../screens.js";
import { state, watch } from "../store.js";
import { reasons, result, steps } from "./answer.js";
import { showToTable } from "./requests.js";
import { spelledOut, withCosts, withSymbols } from "./symbols.js";

const STILL_NEWS_MS = 10 * 60_000; // the board that it was about has changed by then

const holders = () => [...document.querySelectorAll("[data-shown-answer]")];
let shownId = null;
let shownInGame = null;
let expiry;

export function startShowing() {
  on("answer", take);
  // On the Table screen it must not push a new verdict out of sight.
  const giveWay = (call) => call.revision === 0 && holders().filter((each) => !byId("desk").contains(each)).forEach((each) => each.replaceChildren());
  for (const event of ["verdict", "flip"]) on(event, giveWay);
  // By the game's number, since a phone that slept has missed `answer_ended`.
  watch(["game"], () => shownInGame && state.game.number !== shownInGame && putAway());
  addEventListener("hashchange", noteIfSeen);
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
  [shownId, shownInGame] = [shown.id, state.game.number];
  noteIfSeen();
  if (recall("answer-seen") !== shownId) markNews("rulings");
  for (const holder of holders()) redraw(holder, card(shown));
  clearTimeout(expiry);
  expiry = setTimeout(putAway, freshMs);
  byId("announcer").textContent = spelledOut(shown.answer.summary);
  if (!holders().some((holder) => holder.offsetParent) || scrollY > 0) toast(withSymbols(shown.answer.summary), { label: "Show", run: () => goTo("rulings") });
}

function noteIfSeen() {
  if (shownId && currentScreen().name === "rulings") remember("answer-seen", shownId);
}

function putAway() {
  shownInGame = null;
  delete document.querySelector('nav a[href="#rulings"]').dataset.news;
  remember("answer-put-away", shownId);
  for (const holder of holders()) holder.replaceChildren();
}

function card({ answer, left_out: leftOut, notes }) {
  return element(
    "article.shown.card",
    { "aria-label": "Shown to the table" },
    element("header", element("h2", "Shown to the table"), button(icon("close"), putAway, { class: "bare", "aria-label": "Put the answer away" })),
    result(answer, leftOut),
    element("div.notes", notes.map((note) => element("p", withCosts(note)))),
    element("details", element("summary", "The steps and the rulings"), element("div.stack", steps(answer), reasons(answer))),
  );
}
