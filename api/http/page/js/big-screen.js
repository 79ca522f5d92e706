// The page for a television, and with `overlay` in its address, for OBS. It only reads.

import { urls } from "./api.js";
import { connect } from "./connection.js";
import { byId, element, redraw, setText } from "./dom.js";
import { callBanner, flashCalls, onLatestCall } from "./latest-call.js";
import { followCamera } from "./live-view.js";
import { showScoreIn } from "./series-score.js";
import { standings } from "./standings.js";
import { isOnline, liveQuestions, state, watch } from "./store.js";
import { askingElsewhere, margin } from "./words.js";

const OVERLAID_MS = 15_000;
const MOST_PLAYERS = 6;

const isOverlay = new URLSearchParams(location.search).has("overlay");

function showCall(verdict) {
  const evidence = verdict && element("img.evidence", { src: urls.evidence(verdict), alt: "The cards where they stopped, with the measurement" });
  redraw(byId("latest-call"), verdict && callBanner(verdict), evidence);
}

function showStandings() {
  const all = standings(state.players.items, "this_game");
  const anyFlips = all.some(({ player }) => player.flips.this_game.flips > 0);
  const row = ({ place, player: { id, name, away, flips: { this_game: flipped }, jumps: { this_game: tally } } }) =>
    element(
      "tr",
      element("td", String(place)),
      element("th", { scope: "row" }, name, id === state.players.up_id && element("span.up", "up next"), away && element("span.up", "away")),
      anyFlips && element("td", `${flipped.hits}/${flipped.flips}`),
      element("td", `${tally.clears}/${tally.attempts}`),
      element("td", { title: tally.longest && margin(tally.longest) }, String(tally.longest?.creatures ?? "–")),
      element("td.counters", String(tally.counters)),
    );
  const heads = ["", "This game", ...(anyFlips ? ["Hits"] : []), "Clears", "Longest", "Counters"].map((title) => element("th", { scope: "col" }, title));
  const table = element("table", element("thead", element("tr", heads)), element("tbody", all.slice(0, MOST_PLAYERS).map(row)));
  redraw(byId("standings"), all.length > 0 && table, all.length > MOST_PLAYERS && element("p.quiet", `and ${all.length - MOST_PLAYERS} more`));
}

function showHint() {
  const question = isOnline() && liveQuestions()[0];
  byId("hint").dataset.state = question ? "asking" : state.table.state;
  setText(byId("hint"), question ? askingElsewhere(question) : state.table.hint);
}

document.documentElement.classList.toggle("overlay", isOverlay);
byId("full-screen").hidden = !document.fullscreenEnabled;
byId("full-screen").addEventListener("click", () => document.documentElement.requestFullscreen());
watch(["table", "questions"], showHint);
watch(["players"], showStandings);
watch(["paired"], () => {
  byId("ended").hidden = state.paired;
  byId("show").hidden = byId("hint").hidden = !state.paired;
});
if (isOverlay) flashCalls(byId("latest-call"), OVERLAID_MS);
else onLatestCall(showCall);
showScoreIn(byId("score"));
followCamera(byId("live-view"), byId("live-blank"), byId("live"));
connect();
