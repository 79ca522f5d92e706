// Earlier jumps and flips, everyone's or one player's, and the longest jumps.

import { api, urls } from "./api.js";
import { on } from "./connection.js";
import { onTap, report, reportIfAnswered } from "./controls.js";
import { byId, element, redraw } from "./dom.js";
import { recall, remember } from "./memory.js";
import { chip, roster } from "./names.js";
import { currentScreen, goTo, onEnter } from "./screens.js";
import { badge, VerdictCard } from "./verdict-card.js";
import { counted, gap, HEADLINES, isFlip, linkTo, margin, tags, when } from "./words.js";

const PAGE_SIZE = 30;
const PLACE_KEPT_MS = 10 * 60_000; // through a reload, not until next week

const before = recall("history-place");
const kept = Date.now() - before?.at < PLACE_KEPT_MS ? before : null;

let known = new Map();
let olderCursor = null;
let game = null;
let player = kept?.player ?? null;
let place = kept?.place ?? null; // the topmost row in sight: its `id`, `createdAt` and `top` on the screen
let loads = 0;

export function startHistory() {
  const card = new VerdictCard(byId("earlier-verdict"));
  onEnter("verdict", (id) => {
    card.clear();
    const asked = id?.startsWith("flip-") ? api.flip(id.slice("flip-".length)) : api.verdict(id);
    asked.then((verdict) => currentScreen().argument === id && card.show(verdict), report);
  });
  onEnter("history", returnToPlace);
  addEventListener("scroll", notePlace, { passive: true });
  addEventListener("pagehide", () => remember("history-place", { player, place, at: Date.now() }));
  for (const event of ["verdict", "flip"]) on(event, (verdict) => isInReach(verdict) && keep([verdict]));
  on("game", (news) => {
    game = news.number;
    redraw(byId("records"), record("Longest this game", news.longest_jump), record("Table record", news.longest_ever));
    drawList();
  });
  on("players", drawFilter);
  on("renamed", ({ was, now }) => {
    if (player === was) player = now;
    reload().catch(reportIfAnswered);
  });
  on("resync", () => reload().catch(reportIfAnswered));
  onTap(byId("older"), loadOlder);
}

export async function showJumpsOf(name) {
  [player, place] = [name, null];
  known.clear();
  drawFilter();
  goTo("history");
  await reload();
}

/** One beyond the pages loaded would appear with a gap before it. */
const isInReach = (verdict) => !olderCursor || Date.parse(verdict.created_at) >= olderCursor.reach;
const oldestLoaded = () => Math.min(...[...known.values()].filter(isInReach).map((verdict) => Date.parse(verdict.created_at)));

/** A page each of jumps and flips. `reach` is how far back both are whole. */
async function pageAt(cursor) {
  const lists = Object.entries(cursor?.lists ?? { verdicts: null, flips: null });
  const pages = await Promise.all(lists.map(async ([list, at]) => ({ list, ...(await api[list]({ limit: PAGE_SIZE, cursor: at, player })) })));
  const unfinished = pages.filter((page) => page.next);
  const reach = Math.max(...unfinished.map(({ items }) => Date.parse(items.at(-1)?.created_at) || 0));
  const next = unfinished.length ? { lists: Object.fromEntries(unfinished.map((page) => [page.list, page.next])), reach } : null;
  return { items: pages.flatMap((page) => page.items), next };
}

/** As far back as the player had come, so that waking the phone does not cut the list from under them. */
async function reload() {
  const [load, backTo] = [++loads, Math.min(oldestLoaded(), place?.createdAt ?? Infinity)];
  const earlier = new Set(known.values());
  const verdicts = [];
  let cursor = null;
  do {
    const page = await pageAt(cursor);
    verdicts.push(...page.items);
    cursor = page.next;
  } while (cursor && cursor.reach > backTo);
  if (load !== loads) return;
  known = new Map([...known].filter(([, verdict]) => !earlier.has(verdict))); // what came meanwhile may be newer
  olderCursor = cursor;
  keep(verdicts);
}

async function loadOlder() {
  const load = loads;
  const page = await pageAt(olderCursor);
  if (load !== loads) return;
  olderCursor = page.next;
  keep(page.items);
}

function keep(verdicts) {
  for (const verdict of verdicts) {
    if (!(known.get(verdict.id)?.revision > verdict.revision)) known.set(verdict.id, verdict);
  }
  drawList();
}

const rows = () => [...byId("history-list").querySelectorAll("a")];
const inView = () => currentScreen().name === "history" && !byId("history-list").closest("[hidden]");

function notePlace() {
  if (!inView() || !rows().length) return;
  const row = scrollY > 0 && rows().find((each) => each.getBoundingClientRect().top >= 0);
  const verdict = row && known.get(row.dataset.id);
  place = verdict ? { id: verdict.id, createdAt: Date.parse(verdict.created_at), top: row.getBoundingClientRect().top } : null;
}

function returnToPlace() {
  const row = inView() && rows().find((each) => each.dataset.id === place?.id);
  if (row) scrollBy(0, row.getBoundingClientRect().top - place.top);
}

function drawFilter() {
  const names = [...new Set([...roster.items.map((each) => each.name), player].filter(Boolean))];
  const choice = (name) => chip(name ?? "Everyone", name === player, () => showJumpsOf(name));
  redraw(byId("history-filter"), names.length ? [null, ...names].map(choice) : []);
  byId("export").href = urls.export(player);
}

function drawList() {
  const verdicts = [...known.values()]
    .filter((verdict) => isInReach(verdict) && (player === null || verdict.player === player))
    .sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
  const games = new Set([game, ...verdicts.map((verdict) => verdict.game)].filter((number) => number !== null));
  const groups = [...games].flatMap((number) => {
    const items = verdicts.filter((verdict) => verdict.game === number).map(row);
    return [
      element("h2.game-title", number === game ? "This game" : `Game ${number}`),
      items.length ? element("ul.jumps.card.flush", items) : element("p.card.empty.quiet", "No jumps or flips yet."),
    ];
  });
  redraw(byId("history-list"), groups);
  byId("older").hidden = olderCursor === null;
  byId("export").hidden = verdicts.every(isFlip) && !olderCursor;
  byId("records").hidden = player !== null;
  returnToPlace();
}

function contacts({ outcome, override, touched, closest }) {
  if (override || outcome === "illegal") return null;
  return outcome === "hit" ? counted(touched.length, "card") : closest && gap(closest);
}

function row(verdict) {
  const details = [...(isFlip(verdict) ? [contacts(verdict)] : [counted(verdict.creatures, "creature"), margin(verdict)]), ...tags(verdict)].filter(Boolean);
  const time = element("time.quiet", { datetime: verdict.created_at }, when(verdict));
  const title = element("strong", verdict.player && [element("bdi", verdict.player), " · "], HEADLINES[verdict.outcome]);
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
  const by = element("span.quiet", [verdict.player, verdict.margin_mm > 0 && margin(verdict)].filter(Boolean).join(" · "));
  return element("a.card", { href: `#verdict/${verdict.id}` }, element("span.quiet", title), size, by);
}
