// Which verdict heads the table's screen, and telling this phone's player about a new one.

import { api } from "./api.js";
import { on, publish } from "./connection.js";
import { reportIfAnswered, toast } from "./controls.js";
import { byId } from "./dom.js";
import { currentScreen, goTo, markNews } from "./screens.js";
import { say, speaksVerdicts } from "./speech.js";
import { VerdictCard } from "./verdict-card.js";
import { eventOf, isFlip, spoken } from "./words.js";

const TABLES_OWN = ["live", "replay"]; // an upload's verdict is for its sender, who may show it
const BUZZ_MS = 80;
const JUST_NOW_MS = 3 * 60_000;
const STILL_NEWS_MS = 30 * 60_000; // last week's call must not greet a phone as if it were tonight's

const card = new VerdictCard(byId("latest-verdict"), {
  closable: true,
  onToggle: (showing) => byId("live").classList.toggle("strip", showing),
});
let tablesLatest = null;
let latestFlip = null;
let game = 0;
let heading = null; // tells the table's latest call from the one before, and from an earlier showing of itself
let catchingUp = false;

export function announce(verdict) {
  card.show(verdict);
  byId("announcer").textContent = spoken(verdict);
  if (speaksVerdicts()) say(spoken(verdict));
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
  if (currentScreen().name === "table") return scrollTo(0, 0);
  markNews("table");
  toast(verdict.summary, { label: "Show", run: () => goTo("table") });
}

/** Whether the table's latest jump was entered by hand a moment ago. */
export const justEntered = () => tablesLatest?.entered && Date.now() - Date.parse(tablesLatest.created_at) < JUST_NOW_MS;

/** Empty if this phone knows of no verdict at the table. */
export const tablesLatestId = () => tablesLatest?.id ?? "";

export const tablesLatestFlipId = () => latestFlip?.id ?? "";

/** The verdict that this phone asked for. It may be news, or one that was put away. */
export function showAnswer(verdict) {
  publish(eventOf(verdict), verdict);
  if (!isFlip(verdict)) takeIfNews(verdict);
  card.show(verdict);
  scrollTo(0, 0);
}

export function startAnnouncing() {
  on("verdict", (verdict) => verdict.revision === 0 && takeIfNews(verdict) && announce(verdict));
  on("flip", (flip) => takeFlipIfNews(flip) && announce(flip));
  on("flip_watch", ({ coming }) => coming && card.clear()); // the live view is wanted whole
  on("game", followGame);
  on("resync", () => {
    catchingUp = true;
    api.verdicts({ limit: 1, sources: TABLES_OWN }).then(({ items }) => items.forEach(takeIfNews), reportIfAnswered);
    api.latestFlip().then((flip) => takeFlipIfNews(flip) && catchUpOnFlip(flip), () => {});
  });
  // While a verdict shows, the live view is a thumbnail, and a tap on it brings it back to its full size.
  const enlarge = (tap) => {
    if (!card.verdict || !tap.target.closest(".stage")) return;
    tap.stopPropagation();
    card.clear();
  };
  byId("live").addEventListener("click", enlarge, { capture: true });
}

function followGame({ number, latest_call: call, history_locked: locked }) {
  byId("history-locked").hidden = !locked;
  if (number !== game && card.verdict?.game < number) card.clear();
  const [before, wasAway] = [heading, catchingUp];
  [game, heading, catchingUp] = [number, call && `${call.id} ${call.shown_at}`, false];
  if (!call || heading === before) return;
  if (wasAway) catchUp(call);
  else if (call.shown_at) announce(call);
}

const atTable = (verdict) => Date.parse(verdict.shown_at ?? verdict.created_at);

/** What was called while this phone was away is shown, but not spoken: the moment has passed. */
function catchUp(call) {
  const recent = Date.now() - atTable(call) < STILL_NEWS_MS;
  takeIfNews(call);
  if (card.verdict && isFlip(card.verdict) && atTable(card.verdict) > atTable(call)) return;
  if (recent && call.game === game) card.show(call);
  else card.clear();
}

function catchUpOnFlip(flip) {
  const superseded = card.verdict && atTable(card.verdict) > atTable(flip);
  if (Date.now() - atTable(flip) < STILL_NEWS_MS && flip.game >= game && !superseded) card.show(flip);
}

function takeFlipIfNews(flip) {
  const forTable = TABLES_OWN.includes(flip.source) || flip.shown_at;
  if (!forTable || (latestFlip && atTable(flip) <= atTable(latestFlip))) return false;
  latestFlip = flip;
  return true;
}

function takeIfNews(verdict) {
  if (!TABLES_OWN.includes(verdict.source) || verdict.id === tablesLatest?.id) return false;
  if (tablesLatest && Date.parse(verdict.created_at) < Date.parse(tablesLatest.created_at)) return false;
  tablesLatest = verdict;
  return true;
}
