// Earlier jumps, the longest of them, and starting a new game.

import { api } from "./api.js";
import { on } from "./connection.js";
import { button, onTap, openSheet, report, reportIfAnswered, toast } from "./controls.js";
import { byId, element, redraw } from "./dom.js";
import { currentScreen, onEnter } from "./screens.js";
import { badge, VerdictCard } from "./verdict-card.js";
import { counted, HEADLINES, margin, tags, when } from "./words.js";

const PAGE_SIZE = 30;

const known = new Map();
let olderCursor = null;
let game = null;

export function startHistory() {
  const card = new VerdictCard(byId("earlier-verdict"));
  onEnter("verdict", (id) => {
    card.clear();
    api.verdict(id).then((verdict) => currentScreen().argument === id && card.show(verdict), report);
  });
  on("verdict", (verdict) => {
    // A correction to a jump beyond the pages loaded would otherwise appear with a gap before it.
    if (verdict.revision === 0 || known.has(verdict.id)) keep([verdict]);
  });
  on("game", (news) => {
    game = news.number;
    redraw(byId("records"), record("Longest this game", news.longest_jump), record("Table record", news.longest_ever));
    drawList();
  });
  on("resync", () => {
    known.clear();
    loadPage(null).catch(reportIfAnswered);
  });
  onTap(byId("older"), () => loadPage(olderCursor));
  onTap(byId("new-game"), confirmNewGame);
}

async function loadPage(cursor) {
  const page = await api.verdicts({ limit: PAGE_SIZE, cursor });
  olderCursor = page.next;
  byId("older").hidden = page.next === null;
  keep(page.items);
}

function keep(verdicts) {
  for (const verdict of verdicts) {
    if (!(known.get(verdict.id)?.revision > verdict.revision)) known.set(verdict.id, verdict);
  }
  drawList();
}

function drawList() {
  const verdicts = [...known.values()].sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
  const games = new Set([game, ...verdicts.map((verdict) => verdict.game)].filter((number) => number !== null));
  const groups = [...games].flatMap((number) => {
    const rows = verdicts.filter((verdict) => verdict.game === number).map(row);
    return [
      element("h2.game-title", number === game ? "This game" : `Game ${number}`),
      rows.length ? element("ul.jumps.card.flush", rows) : element("p.card.empty.quiet", "No jumps yet."),
    ];
  });
  redraw(byId("history-list"), groups);
}

function row(verdict) {
  const details = [counted(verdict.creatures, "creature"), margin(verdict), ...tags(verdict)].filter(Boolean);
  const link = element(
    "a",
    { href: `#verdict/${verdict.id}`, "data-outcome": verdict.outcome },
    badge(verdict),
    element("div", element("strong", HEADLINES[verdict.outcome]), element("span.quiet", details.join(" · "))),
    element("time.quiet", { datetime: verdict.created_at }, when(verdict)),
  );
  return element("li", link);
}

function record(title, verdict) {
  if (!verdict) return null;
  const size = element("strong", counted(verdict.creatures, "creature"));
  const by = verdict.margin_mm > 0 && element("span.quiet", margin(verdict));
  return element("a.card", { href: `#verdict/${verdict.id}` }, element("span.quiet", title), size, by);
}

function confirmNewGame() {
  const start = async () => {
    await api.newGame();
    sheet.close();
    toast("A new game has begun.");
  };
  const sheet = openSheet(
    "Start a new game?",
    element("p", "This clears the Contortionists on every phone. Earlier jumps and the table record stay in the history."),
    element("div.buttons", button("Cancel", () => sheet.close()), button("Start new game", start, { class: "primary" })),
  );
}
