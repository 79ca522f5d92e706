// The table's latest call. The laptop says which that is; this says whether it is still worth showing.

import { element } from "./dom.js";
import { state, watch } from "./store.js";
import { CARDS } from "./thrown-cards.js";
import { HEADLINES, margin } from "./words.js";

const STILL_NEWS_MS = 30 * 60_000; // last week's call must not greet a screen as if it were tonight's

const atTable = (call) => (call ? Date.parse(call.shown_at ?? call.created_at) : 0);

/** A test of whether the table had a call already at this moment. */
export function knownByNow() {
  const latestAt = atTable(state.latest_call.call);
  return (call) => Date.parse(call.created_at) <= latestAt;
}

/** Calls `show(call or null, how)`. It was `called` just now, `missed` while this page was away, `corrected` or `renamed`. */
export function onLatestCall(show) {
  let [heard, shown, game] = [null, null, 0];
  const put = (call, how) => (call || shown) && show((shown = call), how);
  watch(["latest_call"], (isNews) => {
    const [before, { call }] = [heard, state.latest_call];
    heard = call;
    if (call?.id !== before?.id || atTable(call) !== atTable(before)) {
      const fresh = isNews || (Date.now() - atTable(call) < STILL_NEWS_MS && call.game >= game);
      put(fresh ? call : null, isNews ? "called" : "missed");
    } else if (shown && call.player !== before.player) put(call, "renamed");
    else if (shown && call.revision !== before.revision) put(call, "corrected");
  });
  watch(["game"], () => {
    if (state.game.number !== game && shown?.game < state.game.number) put(null);
    game = state.game.number;
  });
}

export function callBanner(verdict) {
  return element(
    "div.call",
    { "data-outcome": verdict.outcome },
    (verdict.player || verdict.card) && element("p.who", [verdict.player, CARDS[verdict.card]?.title].filter(Boolean).join(" · ")),
    element("h2", element("span", HEADLINES[verdict.outcome]), margin(verdict) && element("span.margin", margin(verdict))),
    element("p.sentence", verdict.summary),
  );
}

/** A banner for each new or corrected call, for a while. */
export function flashCalls(holder, forMs) {
  let timer;
  onLatestCall((call, how) => {
    if (how === "renamed" && !holder.firstChild) return;
    holder.replaceChildren(...(call && how !== "missed" ? [callBanner(call)] : []));
    clearTimeout(timer);
    timer = setTimeout(() => holder.replaceChildren(), forMs);
  });
}
