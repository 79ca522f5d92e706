// Which verdict heads the table's screen, and telling this phone's player about a new one.

import { publish } from "./connection.js";
import { buzz, toast } from "./controls.js";
import { byId } from "./dom.js";
import { onLatestCall } from "./latest-call.js";
import { currentScreen, goTo, markNews } from "./screens.js";
import { say, speaksVerdicts } from "./speech.js";
import { state, watch } from "./store.js";
import { VerdictCard } from "./verdict-card.js";
import { spoken } from "./words.js";

const card = new VerdictCard(byId("latest-verdict"), {
  closable: true,
  onToggle(showing) {
    byId("live").classList.toggle("strip", showing);
    if (showing) publish("verdict-shown");
  },
});

export const showsVerdict = () => Boolean(card.verdict);

export function tell(words) {
  byId("announcer").textContent = words;
  if (speaksVerdicts()) say(words);
  buzz();
}

export function announce(verdict) {
  showAnswer(verdict);
  tell(spoken(verdict, verdict.player));
  if (currentScreen().name === "table") return;
  markNews("table");
  toast(verdict.summary, { label: "Show", run: () => goTo("table") });
}

/** The verdict that this phone asked for. It may be news, or one that was put away. */
export function showAnswer(verdict) {
  card.show(verdict);
  if (currentScreen().name !== "table") return;
  scrollTo(0, 0);
  byId("latest-verdict").querySelector("h2").scrollIntoView({ block: "nearest" }); // large text may have pushed it down
}

export function startAnnouncing() {
  onLatestCall((call, how) => {
    if (!call) card.clear();
    else if (how === "called") announce(call);
    else if (how === "missed") card.show(call); // it is not spoken: the moment has passed
  });
  let [awaiting, game] = [false, 0];
  watch(["flip_watch"], () => {
    if (state.flip_watch.coming && !awaiting) card.clear(); // the live view is wanted whole
    awaiting = Boolean(state.flip_watch.coming);
  });
  watch(["game"], () => {
    byId("history-locked").hidden = !state.game.history_locked;
    if (state.game.number !== game && card.verdict?.game < state.game.number) card.clear();
    game = state.game.number;
  });
  // While a verdict shows, the live view is a thumbnail, and a tap on it brings it back to its full size.
  const enlarge = (tap) => {
    if (!card.verdict || !tap.target.closest(".stage")) return;
    tap.stopPropagation();
    card.clear();
  };
  byId("live").addEventListener("click", enlarge, { capture: true });
}
