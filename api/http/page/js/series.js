// Starting, steering and ending a flip-off or practice from a phone.

import { tell } from "./announcing.js";
import { api, ask } from "./api.js";
import { chooser } from "./choosing.js";
import { button, openSheet, settling } from "./controls.js";
import { byId, element, redraw } from "./dom.js";
import { enterByHand } from "./entering.js";
import { playerField } from "./names.js";
import { headline, score } from "./series-score.js";
import { state, watch } from "./store.js";
import { onFrozenView } from "./tap.js";

/** @import { Series, Sheet } from "./types.js" */

const PATH = "/flips/series";

export function startSeries() {
  let winner = /** @type {number | null | undefined} */ (null);
  watch(["series", "flip_watch"], draw);
  watch(["series"], (isNews) => {
    const { series } = state.series;
    if (isNews && series && series.winner !== null && winner === null) tell(`${headline(series)}.`);
    winner = series?.winner ?? null;
  });
}

function draw() {
  const { series } = state.series;
  byId("series").hidden = !series;
  if (!series) return;
  const [isOpen, last] = [series.winner === null, series.last_flip_id];
  const undo = () => api.override({ kind: "flip", id: last }, { outcome: "no_attempt" });
  const buttons = element(
    "div.buttons.pairs",
    isOpen && !state.flip_watch.coming && button("Watch again", watchAgain, { class: "primary" }),
    last && settling(button("Undo the last flip", undo)),
    isOpen && button("Enter a flip", () => enterByHand("flip", { card: "orb", player_id: series.sides[series.up].player_id })),
    isOpen ? button("End it", () => confirmEnd(series)) : button("Done", end),
  );
  redraw(
    byId("series"),
    score(series),
    isOpen && !state.flip_watch.coming && element("p", "The referee is not watching for it."),
    buttons,
  );
}

const end = () => ask("DELETE", PATH);

/** @param {Series} series */
function confirmEnd(series) {
  if (!series.last_flip_id) return end();
  const confirmed = async () => {
    await end();
    sheet.close();
  };
  const buttons = element(
    "div.buttons",
    button("Go on", () => sheet.close()),
    button("End it", confirmed, { class: "danger" }),
  );
  const sheet = openSheet("End it?", element("p", "Its score leaves the screens. Its flips stay in the history."), buttons);
}

/** @param {Series["kind"]} kind */
export function askForSeries(kind) {
  const sheet = openSheet(kind === "flip_off" ? "Flip-off" : "Practice");
  const fields =
    kind === "flip_off"
      ? ["Who flips first?", "Against whom?"].map((label) => playerField(label, "player", null, sheet.signal))
      : [playerField("Who is practising? (optional)", "player", null, sheet.signal, { needed: null })];
  const begin = (/** @type {object} */ aim) => {
    const named = fields.map((field) => field.read());
    return named.every(Boolean) && ask("PUT", PATH, { kind, players: named.map(nameIn).filter(Boolean), ...aim });
  };
  return askForTarget(
    sheet,
    fields.flatMap((field) => field.element),
    begin,
  );
}

const nameIn = (/** @type {any} */ who) => who.player ?? state.players.items.find((each) => each.id === who.player_id)?.name;

const watchAgain = () => askForTarget(openSheet("Watch again"), [], (aim) => api.expectFlip({ card: "orb", ...aim }));

/** @type {(sheet: Sheet, above: Element[], begin: (aim: object) => unknown) => Promise<void>} */
async function askForTarget(sheet, above, begin) {
  /** @type {(request: () => unknown) => Element} */
  const start = (request) => {
    const run = async () => {
      if (!(await request())) return;
      sheet.close();
      scrollTo(0, 0);
    };
    return button("Start", run, { class: "primary" });
  };
  /** @type {(source: string, send: (request: (view: string) => unknown) => unknown) => void} */
  const onView = (source, send) => {
    const { points, element: picture } = chooser(source, "Tap the card to flip at. If it is the only one, just start.", {});
    sheet.show(
      ...above,
      picture,
      start(() => send(async (view) => begin(points[0] ? { aimed_at: [points[0].x, points[0].y], view } : {}))),
    );
  };
  const blind = () =>
    sheet.show(
      ...above,
      element("p.quiet", "There is no live view, so enter each flip by hand."),
      start(() => begin({})),
    );
  await (state.table.has_view ? onFrozenView(sheet, onView).catch(blind) : blind());
}
