// What the players can do about a call. Each correction has an undo on the verdict's card.

import { api, urls } from "./api.js";
import { publish } from "./connection.js";
import { button, field, numberInput, openSheet } from "./controls.js";
import { element } from "./dom.js";
import { playerFor } from "./evidence.js";
import { tappable } from "./tap.js";
import { HEADLINES } from "./words.js";

const MOST_CREATURES = 100;
const LONGEST_NOTE = 500;

/** Show the server's reply at once, without waiting for the same news on the event stream. */
const applied = async (request) => publish("verdict", await request);

export const undoOverride = (verdict) => applied(api.undoOverride(verdict.id));
export const undoRemeasure = (verdict) => applied(api.undoRemeasure(verdict.id));

export function decide(verdict, outcome) {
  if (outcome === "cleared" && verdict.creatures === 0) return changeCall(verdict);
  return applied(api.override(verdict.id, { outcome }));
}

export function changeCall(verdict) {
  const creatures = numberInput(verdict.creatures, MOST_CREATURES);
  const note = element("input", { maxlength: LONGEST_NOTE, value: verdict.override?.note ?? "" });
  const call = (outcome, label) =>
    button(
      label,
      async () => {
        if (!creatures.reportValidity()) return;
        const override = { outcome, creatures: creatures.valueAsNumber, note: note.value.trim() || null };
        await applied(api.override(verdict.id, override));
        sheet.close();
      },
      { "data-outcome": outcome },
    );
  const sheet = openSheet(
    "Change the call",
    field("Creatures in the row", creatures),
    field("Note (optional)", note),
    element("div.buttons.calls", call("cleared", "Cleared"), call("failed", "Failed"), call("illegal", "Illegal")),
  );
}

export function measureAgain(verdict) {
  const sheet = openSheet(
    "Measure again",
    tappable(urls.evidence(verdict), "Tap the row's true last creature.", async (point) => {
      await applied(api.remeasure(verdict.id, point));
      sheet.close();
    }),
  );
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
