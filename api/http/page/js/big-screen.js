// The page for a television, and with `overlay` in its address, for OBS. It only reads.

import { urls } from "./api.js";
import { connect, on } from "./connection.js";
import { byId, element, redraw, setText } from "./dom.js";
import { callBanner, onLatestCall } from "./latest-call.js";
import { followCamera } from "./live-view.js";
import { ranked } from "./standings.js";
import { margin } from "./words.js";

const OVERLAID_MS = 15_000;
const MOST_PLAYERS = 6;

const isOverlay = new URLSearchParams(location.search).has("overlay");
let callTimer;

function showCall(verdict, isNews) {
  clearTimeout(callTimer);
  const shown = verdict && (isNews || !isOverlay);
  const evidence = shown && !isOverlay && element("img.evidence", { src: urls.evidence(verdict), alt: "The cards where they stopped, with the measurement" });
  redraw(byId("latest-call"), shown && callBanner(verdict), evidence);
  if (isOverlay) callTimer = setTimeout(() => redraw(byId("latest-call")), OVERLAID_MS);
}

function showStandings({ items, up }) {
  const players = ranked(items.filter((player) => !player.away), "this_game").slice(0, MOST_PLAYERS);
  const row = ({ name, jumps: { this_game: tally } }) =>
    element(
      "tr",
      element("th", { scope: "row" }, name, name === up && element("span.up", "up next")),
      element("td", `${tally.clears}/${tally.attempts}`),
      element("td", { title: tally.longest && margin(tally.longest) }, String(tally.longest?.creatures ?? "–")),
      element("td.counters", String(tally.counters)),
    );
  const heads = ["This game", "Clears", "Longest", "Counters"].map((title) => element("th", { scope: "col" }, title));
  redraw(byId("standings"), players.length > 0 && element("table", element("thead", element("tr", heads)), element("tbody", players.map(row))));
}

function showHint(state, hint) {
  byId("hint").dataset.state = state;
  setText(byId("hint"), hint);
  setText(byId("live-blank"), hint);
}

document.documentElement.classList.toggle("overlay", isOverlay);
byId("full-screen").hidden = !document.fullscreenEnabled;
byId("full-screen").addEventListener("click", () => document.documentElement.requestFullscreen());
on("table", (table) => showHint(table.state, table.hint));
on("offline", (hint) => showHint("offline", hint));
on("players", showStandings);
on("paired", (paired) => {
  byId("ended").hidden = paired;
  byId("show").hidden = byId("hint").hidden = !paired;
  if (!paired) redraw(byId("standings"));
});
onLatestCall(showCall);
followCamera(byId("live-view"), byId("live-blank"), byId("live"));
connect();
