// What the laptop has said. Every screen is drawn from here, so a change shows on all of them at once.

import { on, publish } from "./connection.js";

/** @import { Call, ComingFlip, Deck, Flipped, Player, Question, Series, Table, Token } from "./types.js" */

/** Each part has the name of the event that brings it. */
const UNHEARD = {
  table: /** @type {Table} */ ({ state: "connecting", hint: "Connecting to the table" }),
  game: { number: 0, history_locked: false, last_flipped: /** @type {Flipped} */ ("orb") },
  table_rules: { old_school: false },
  series: { series: /** @type {Series | null} */ (null) },
  trust: { trusting: false, offered: false },
  players: { up_id: /** @type {string | null} */ (null), items: /** @type {Player[]} */ ([]) },
  contortionists: { items: /** @type {Token[]} */ ([]) },
  flip_watch: { coming: /** @type {ComingFlip | null} */ (null), ran_out: false },
  latest_call: { call: /** @type {Call | null} */ (null) },
  decks: { items: /** @type {Deck[]} */ ([]), has_pictures: false, most_arts: 0 },
  questions: { items: /** @type {Question[]} */ ([]) },
};

/** Only this module writes to it. `calls` holds every call that this page has met, by its id. */
export const state = { ...UNHEARD, paired: true, calls: /** @type {Map<string, Call>} */ (new Map()) };

/** The parts that the stream has brought since it last opened. */
const caughtUp = new Set();

/**
 * Draws now, and again whenever one of `parts` changes.
 * @param {(keyof typeof state)[]} parts
 * @param {(isNews: boolean) => void} draw What happened while the page was away is no news.
 * @param {AbortSignal} [until]
 */
export function watch(parts, draw, until) {
  for (const part of parts) on(`state.${part}`, draw, until);
  draw(false);
}

/** @param {Call[]} calls An answer may be overtaken by the stream, so the newer revision stays. */
export function keep(...calls) {
  for (const call of calls) {
    if (call.revision >= (state.calls.get(call.id)?.revision ?? 0)) state.calls.set(call.id, call);
  }
  publish("state.calls", true);
}

/** @param {string | null} playerId */
export const nameOf = (playerId) => state.players.items.find((player) => player.id === playerId)?.name ?? null;

export const isOnline = () => !["connecting", "offline"].includes(state.table.state);

/** Newest first. Those of a sent video are for its sender alone. */
export const liveQuestions = () =>
  state.questions.items.filter((each) => !each.upload_id).sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));

/** @param {Record<string, unknown>} parts */
function put(parts) {
  Object.assign(state, parts);
  for (const part of Object.keys(parts)) publish(`state.${part}`, caughtUp.has(part));
}

for (const part of Object.keys(UNHEARD)) {
  on(part, (/** @type {unknown} */ news) => {
    put({ [part]: news });
    caughtUp.add(part);
  });
}
for (const event of ["verdict", "flip"]) on(event, keep);
on("resync", () => caughtUp.clear());
on("offline", (/** @type {string} */ hint) => put({ table: { state: "offline", hint } }));
on("paired", (/** @type {boolean} */ paired) => {
  if (paired !== state.paired) put({ paired, ...(!paired && UNHEARD) });
});
