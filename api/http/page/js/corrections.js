// What the players can do about a call. Each correction has an undo on the verdict's card.

import { api, urls } from "./api.js";
import { on, publish } from "./connection.js";
import { button, field, numberInput, openSheet } from "./controls.js";
import { element } from "./dom.js";
import { playerFor } from "./evidence.js";
import { askForTaps } from "./pointing.js";
import { HEADLINES } from "./words.js";

const MOST_CREATURES = 99;
const LONGEST_NOTE = 500;

/** Show the server's reply at once, without waiting for the same news on the event stream. */
const applied = async (request) => publish("verdict", await request);

export const undoOverride = (verdict) => applied(api.undoOverride(verdict.id));
export const undoRemeasure = (verdict) => applied(api.undoRemeasure(verdict.id));

export function decide(verdict, outcome) {
  if (outcome === "cleared" && verdict.creatures === 0) return changeCall(verdict);
  return applied(api.override(verdict.id, { outcome }));
}

export const creaturesInput = (value, fewest) => numberInput(value, MOST_CREATURES, fewest);

export function callButtons(onCall) {
  const call = (outcome, label) => button(label, () => onCall(outcome), { "data-outcome": outcome });
  return element("div.buttons.calls", call("cleared", "Cleared"), call("failed", "Failed"), call("illegal", "Illegal"));
}

export function changeCall(verdict) {
  const creatures = creaturesInput(verdict.creatures, 0);
  const note = element("input", { maxlength: LONGEST_NOTE, value: verdict.override?.note ?? "" });
  const call = async (outcome) => {
    if (!creatures.reportValidity()) return;
    await applied(api.override(verdict.id, { outcome, creatures: creatures.valueAsNumber, note: note.value.trim() || null }));
    sheet.close();
  };
  const sheet = openSheet("Change the call", field("Creatures in the row", creatures), field("Note (optional)", note), callButtons(call));
}

export function measureAgain(verdict) {
  const sheet = openSheet("Measure again");
  if (!verdict.can_remeasure) {
    const change = button("Change the call", () => changeCall(verdict), { class: "primary" });
    return sheet.show(element("p", "The camera has no picture of this jump's cards to measure."), change);
  }
  const measure = async (taps) => {
    await applied(api.remeasure(verdict.id, taps));
    sheet.close();
  };
  const ask = (shown, why) => {
    verdict = shown;
    askForTaps(sheet, urls.evidence(shown), measure, { first: shown.margin_mm === null ? "devil" : "last_creature", why });
  };
  // A tap is read on the picture that the laptop has now, and another phone may change that.
  const follow = (news) => {
    const newer = news.id === verdict.id && news.revision > verdict.revision;
    if (newer && urls.evidence(news) !== urls.evidence(verdict)) ask(news, "This verdict has just changed.");
  };
  on("verdict", follow, sheet.signal);
  ask(verdict);
}

export function saveAsTestCase(verdict) {
  const settled = verdict.outcome !== "undecided";
  const saved = `It is saved with the call “${HEADLINES[verdict.outcome]}”: ${verdict.summary}`;
  const download = element("a.button.primary", { href: urls.testCase(verdict), download: true, hidden: true }, "Download");
  const player = playerFor(verdict, urls.footage(verdict), "The footage to be saved", () => (download.hidden = false));
  openSheet(
    "Save as test case",
    element("p", "Watch the footage before you share it. Nothing is sent anywhere: it downloads to this phone."),
    player,
    element("p.quiet", saved, !settled && " If you know what really happened, make the call first."),
    download,
  );
}
