// Which verdict heads the table's screen, and telling this phone's player about a new one.

import { api } from "./api.js";
import { on, publish } from "./connection.js";
import { reportIfAnswered, toast } from "./controls.js";
import { byId } from "./dom.js";
import { currentScreen, goTo } from "./screens.js";
import { say, speaksVerdicts } from "./speech.js";
import { VerdictCard } from "./verdict-card.js";
import { spoken } from "./words.js";

const TABLES_OWN = ["live", "replay"]; // an upload's verdict is for the phone that sent it
const BUZZ_MS = 80;
const JUST_NOW_MS = 3 * 60_000;
const STILL_NEWS_MS = 30 * 60_000; // last week's call must not greet a phone as if it were tonight's

const card = new VerdictCard(byId("latest-verdict"), { closable: true });
let tablesLatest = null;
let game = 0;

export function announce(verdict) {
  card.show(verdict);
  byId("announcer").textContent = spoken(verdict);
  if (speaksVerdicts()) say(spoken(verdict));
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
  if (currentScreen().name === "table") scrollTo(0, 0);
  else toast(verdict.summary, { label: "Show", run: () => goTo("table") });
}

/** Whether the table's latest jump was entered by hand a moment ago. */
export const justEntered = () => tablesLatest?.entered && Date.now() - Date.parse(tablesLatest.created_at) < JUST_NOW_MS;

/** Empty if this phone knows of no verdict at the table. */
export const tablesLatestId = () => tablesLatest?.id ?? "";

/** The verdict that this phone asked for. It may be news, or one that was put away. */
export function showAnswer(verdict) {
  publish("verdict", verdict);
  takeIfNews(verdict);
  card.show(verdict);
  scrollTo(0, 0);
}

export function startAnnouncing() {
  on("verdict", (verdict) => verdict.revision === 0 && takeIfNews(verdict) && announce(verdict));
  on("game", ({ number }) => {
    game = number;
    if (card.verdict?.game < game) card.clear();
  });
  on("resync", () => catchUp().catch(reportIfAnswered));
}

/** What was called while this phone was away is shown, but not spoken: the moment has passed. */
async function catchUp() {
  const [verdict] = (await api.verdicts({ limit: 1, sources: TABLES_OWN })).items;
  if (!verdict || !takeIfNews(verdict) || verdict.game < game) return;
  if (Date.now() - Date.parse(verdict.created_at) < STILL_NEWS_MS) card.show(verdict);
  else card.clear();
}

function takeIfNews(verdict) {
  if (!TABLES_OWN.includes(verdict.source) || verdict.id === tablesLatest?.id) return false;
  if (tablesLatest && Date.parse(verdict.created_at) < Date.parse(tablesLatest.created_at)) return false;
  tablesLatest = verdict;
  return true;
}
