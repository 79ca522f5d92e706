// Earlier jumps and flips, everyone's or one player's, and the longest jumps.

import { api, urls } from "./api.js";
import { on } from "./connection.js";
import { onTap, report, reportIfAnswered } from "./controls.js";
import { byId, element, redraw } from "./dom.js";
import { kindOf } from "./kinds.js";
import { recall, remember } from "./memory.js";
import { chip } from "./names.js";
import { currentScreen, goTo, onEnter } from "./screens.js";
import { keep, nameOf, state, watch } from "./store.js";
import { badge, VerdictCard } from "./verdict-card.js";
import { counted, HEADLINES, linkTo, margin, tags, when } from "./words.js";

const PAGE_SIZE = 30;
const PLACE_KEPT_MS = 10 * 60_000; // through a reload, not until next week

const before = recall("history-place");
const kept = Date.now() - before?.at < PLACE_KEPT_MS ? before : null;

let outdated = new Set(); // what the store held before the last reload, and that did not bring again
let older = null; // the `cursor` to what is not loaded, and the time that the list has come to, as `reach`
let playerId = kept?.playerId ?? null;
let place = kept?.place ?? null; // the topmost row in sight: its `id`, `createdAt` and `top` on the screen
let loads = 0;

export function startHistory() {
  const card = new VerdictCard(byId("earlier-verdict"));
  onEnter("verdict", (id, kind = "jump") => {
    card.clear();
    api.call({ kind, id }).then((verdict) => currentScreen().details[0] === id && card.show(verdict), report);
  });
  onEnter("history", returnToPlace);
  addEventListener("scroll", notePlace, { passive: true });
  addEventListener("pagehide", () => remember("history-place", { playerId, place, at: Date.now() }));
  watch(["calls", "players", "game"], drawList);
  watch(["players", "game"], drawHeader);
  on("state.players", () => state.paired && playerId && !nameOf(playerId) && pick(null).catch(reportIfAnswered)); // they were forgotten
  on("resync", () => reload().catch(reportIfAnswered));
  onTap(byId("older"), loadOlder);
}

export function showCallsOf(id) {
  goTo("history");
  return pick(id);
}

function pick(id) {
  [playerId, place, older] = [id, null, { reach: Infinity }];
  drawHeader();
  drawList();
  return reload();
}

const timeOf = (verdict) => Date.parse(verdict.created_at);

/** One beyond the pages loaded would appear with a gap before it. */
const isListed = (verdict) => !outdated.has(verdict) && timeOf(verdict) >= (older?.reach ?? 0) && (!playerId || verdict.player_id === playerId);

async function pageAt(cursor) {
  const { items, next } = await api.calls({ limit: PAGE_SIZE, cursor, player_id: playerId });
  return { items, next: next && { cursor: next, reach: Math.min(...items.map(timeOf)) } };
}

/** As far back as the player had come, so that waking the phone does not cut the list from under them. */
async function reload() {
  const [load, earlier] = [++loads, new Set(state.calls.values())];
  const backTo = Math.min(...rows().map((row) => timeOf(state.calls.get(row.dataset.id))), place?.createdAt ?? Infinity);
  const verdicts = [];
  let next = null;
  do {
    const page = await pageAt(next?.cursor);
    verdicts.push(...page.items);
    next = page.next;
  } while (next && next.reach > backTo);
  if (load !== loads) return;
  [outdated, older] = [earlier, next];
  keep(...verdicts);
}

async function loadOlder() {
  const load = loads;
  const page = await pageAt(older.cursor);
  if (load !== loads) return;
  older = page.next;
  keep(...page.items);
}

const rows = () => [...byId("history-list").querySelectorAll("a")];
const inView = () => currentScreen().name === "history" && !byId("history-list").closest("[hidden]");

function notePlace() {
  if (!inView() || !rows().length) return;
  const row = scrollY > 0 && rows().find((each) => each.getBoundingClientRect().top >= 0);
  const verdict = row && state.calls.get(row.dataset.id);
  place = verdict ? { id: verdict.id, createdAt: timeOf(verdict), top: row.getBoundingClientRect().top } : null;
}

function returnToPlace() {
  const row = inView() && rows().find((each) => each.dataset.id === place?.id);
  if (row) scrollBy(0, row.getBoundingClientRect().top - place.top);
}

function drawHeader() {
  const { items } = state.players;
  const choice = ({ id, name }) => chip(name, id === playerId, () => pick(id));
  redraw(byId("history-filter"), items.length ? [{ id: null, name: "Everyone" }, ...items].map(choice) : []);
  byId("export").href = urls.export(playerId);
  redraw(byId("records"), !playerId && [record("Longest this game", state.game.longest_jump), record("Table record", state.game.longest_ever)]);
}

function drawList() {
  const game = state.game.number;
  const verdicts = [...state.calls.values()].filter(isListed).sort((a, b) => timeOf(b) - timeOf(a));
  const games = new Set([game, ...verdicts.map((verdict) => verdict.game)].filter(Boolean));
  const groups = [...games].flatMap((number) => {
    const items = verdicts.filter((verdict) => verdict.game === number).map(row);
    return [
      element("h2.game-title", number === game ? "This game" : `Game ${number}`),
      items.length ? element("ul.jumps.card.flush", items) : element("p.card.empty.quiet", "No jumps or flips yet."),
    ];
  });
  redraw(byId("history-list"), groups);
  byId("older").hidden = !older?.cursor;
  byId("export").hidden = !verdicts.length;
  returnToPlace();
}

function row(verdict) {
  const [name, details] = [nameOf(verdict.player_id), [...kindOf(verdict).inBrief(verdict), ...tags(verdict)].filter(Boolean)];
  const time = element("time.quiet", { datetime: verdict.created_at }, when(verdict));
  const title = element("strong", name && [element("bdi", name), " · "], HEADLINES[verdict.outcome]);
  const link = element(
    "a",
    { href: linkTo(verdict), "data-id": verdict.id, "data-outcome": verdict.outcome },
    badge(verdict),
    element("div", element("div.titled", title, time), element("span.quiet", details.join(" · "))),
  );
  return element("li", link);
}

function record(title, verdict) {
  if (!verdict) return null;
  const size = element("strong", counted(verdict.creatures, "creature"));
  const by = element("span.quiet", [nameOf(verdict.player_id), verdict.margin_mm > 0 && margin(verdict)].filter(Boolean).join(" · "));
  return element("a.card", { href: linkTo(verdict) }, element("span.quiet", title), size, by);
}
