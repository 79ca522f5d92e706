// The table's latest call, for the pages that only show it.

import { on } from "./connection.js";
import { element } from "./dom.js";
import { HEADLINES, margin } from "./words.js";

const STILL_NEWS_MS = 30 * 60_000; // last week's call must not greet a screen as if it were tonight's

/** Calls `show(verdict or null, isNews)` at each change. A correction is news too; what was missed is not. */
export function onLatestCall(show) {
  let shown;
  let catchingUp = true;
  on("resync", () => (catchingUp = true));
  on("paired", (paired) => paired || show((shown = null), false));
  let flipShownAt = 0;
  let flipId = null; // while a flip is the latest call
  let game = null;
  on("flip", (flip) => {
    const at = Date.parse(flip.shown_at ?? flip.created_at);
    const isNew = at > flipShownAt && (flip.shown_at || (flip.source !== "upload" && flip.revision === 0));
    if (!isNew && flip.id !== flipId) return;
    [flipShownAt, flipId] = [at, flip.id];
    show(flip, true);
  });
  on("game", ({ latest_call: call, number }) => {
    const stale = call && catchingUp && Date.now() - Date.parse(call.shown_at ?? call.created_at) > STILL_NEWS_MS;
    const mark = call && `${call.id} ${call.revision} ${call.shown_at}`;
    if (mark !== shown || number !== game) {
      flipId = null;
      if (call?.game < number) show(null, false);
      else show(stale ? null : call, !catchingUp && mark !== shown);
    }
    game = number;
    [shown, catchingUp] = [mark, false];
  });
}

export function callBanner(verdict) {
  return element(
    "div.call",
    { "data-outcome": verdict.outcome },
    verdict.player && element("p.who", verdict.player),
    element("h2", element("span", HEADLINES[verdict.outcome]), margin(verdict) && element("span.margin", margin(verdict))),
    element("p.sentence", verdict.summary),
  );
}
