// What the players can do about a call. Each correction has an undo on the verdict's card.

import { api, urls } from "./api.js";
import { asSeen } from "./conflicts.js";
import { button, guarded, openSheet } from "./controls.js";
import { element } from "./dom.js";
import { playerFor } from "./evidence.js";
import { countField, textField } from "./fields.js";
import { kindOf } from "./kinds.js";
import { askForTaps, askForTapsOnPhoto } from "./pointing.js";
import { keep, nameOf, state, watch } from "./store.js";
import { CARDS } from "./thrown-cards.js";
import { HEADLINES, measurementOf, when } from "./words.js";

const MOST_CREATURES = 99;
const LONGEST_NOTE = 500;

const THE_CALL = { of: (it) => [it.override, it.measured_summary], told: (it) => it.summary };
const THE_MEASUREMENT = { of: measurementOf, told: (it) => it.measured_summary };
const THE_NAME = { of: (it) => it.player_id, told: (it) => (it.player ? `${it.player} ${kindOf(it).threw}.` : "It has no name now.") };

/** Shows the server's reply at once, without waiting for the same news on the event stream. */
async function correct(verdict, part, send) {
  try {
    const corrected = await asSeen(verdict, part.of, send);
    keep(corrected);
    // Most corrections are made at the card's foot, with its headline out of sight.
    if (corrected.summary !== verdict.summary) document.querySelector("[data-screen]:not([hidden]) .headline")?.scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (error.code === "stale") {
      keep(error.current);
      error.message = `Someone changed this first, so yours was not saved. ${part.told(error.current)}`;
    }
    throw error;
  }
}

/** It names its call, since a newer one may take that call's place behind it. */
export function openSheetAbout(verdict, title) {
  keep(verdict);
  const sheet = openSheet(title);
  const name = () => {
    const call = state.calls.get(verdict.id);
    const parts = [nameOf(call.player_id), CARDS[call.card]?.title ?? "Jump", when(call)].filter(Boolean);
    sheet.subject.dataset.outcome = call.outcome;
    sheet.subject.replaceChildren(element("strong", parts.join(" · ")), call.summary);
  };
  watch(["calls", "players"], name, sheet.signal);
  return sheet;
}

export const correctMeasurement = (verdict, send) => correct(verdict, THE_MEASUREMENT, send);
export const undoOverride = (verdict) => correct(verdict, THE_CALL, api.undoOverride);
export const undoRemeasure = (verdict) => correctMeasurement(verdict, api.undoRemeasure);
export const nameThrower = (verdict, id) => correct(verdict, THE_NAME, (seen) => api.setPlayer(seen, id));
export const showToTable = async (verdict) => keep(await api.showToTable(verdict));

const makeCall = (verdict, call) => correct(verdict, THE_CALL, (seen) => api.override(seen, call));

export const useMeasuredCount = (verdict) => makeCall(verdict, { ...verdict.override, creatures: null });

export function decide(verdict, outcome) {
  return outcome === "cleared" && verdict.creatures === 0 ? changeCall(verdict) : makeCall(verdict, { outcome });
}

export const creaturesField = (value, fewest) => countField("Creatures in the row", value, fewest, MOST_CREATURES);

/** While one of them is at work, so are the others. */
export function callButtons(about, onCall) {
  const row = element("div.buttons.calls");
  const choose = guarded(row, onCall);
  const call = ([outcome, label]) => button(label, () => choose(outcome), { "data-outcome": outcome });
  row.append(...Object.entries(kindOf(about).outcomes).map(call));
  return row;
}

export function changeCall(verdict) {
  const noteOf = (it) => it.override?.note ?? null;
  const creatures = verdict.kind === "jump" ? creaturesField(verdict.creatures, 0) : null;
  const note = textField("Note (optional)", noteOf(verdict), LONGEST_NOTE);
  const call = async (outcome) => {
    const [count, text] = [creatures?.read(), note.read()];
    if ((creatures && count === undefined) || text === undefined) return;
    // The camera's own count is not repeated, so that it goes on following the measurement.
    const theirCount = creatures && count === verdict.measured.creatures && !verdict.entered ? null : count;
    try {
      await makeCall(verdict, { outcome, creatures: theirCount, note: text });
      sheet.close();
    } catch (error) {
      if (error.code !== "stale") throw error;
      if (count === verdict.creatures) creatures?.set(error.current.creatures);
      if (text === noteOf(verdict)) note.set(noteOf(error.current));
      verdict = error.current;
      throw new Error(`${error.message} Choose again to replace that.`);
    }
  };
  const sheet = openSheetAbout(verdict, "Change the call");
  sheet.show(creatures?.element, note.element, callButtons(verdict, call));
}

export function measureAgain(verdict) {
  const sheet = openSheetAbout(verdict, "Measure again");
  if (!verdict.can_remeasure) {
    const change = button("Change the call", () => changeCall(verdict), { class: "primary" });
    return sheet.show(element("p", "The camera has no picture of this jump's cards to measure."), change);
  }
  const measure = async (taps) => {
    await correctMeasurement(verdict, (seen) => api.remeasure(seen, taps));
    sheet.close();
  };
  const ask = (shown, why) => {
    verdict = shown;
    const ways = [shown.source === "photo" && button("Start over on the photo", () => retapPhoto(shown))];
    askForTaps(sheet, urls.evidence(shown), measure, { first: shown.margin_mm === null ? "devil" : "last_creature", why, ways });
  };
  // A tap is read on the picture that the laptop has now, and another phone may change that.
  const follow = () => {
    const now = state.calls.get(verdict.id);
    if (measurementOf(now) !== measurementOf(verdict)) ask(now, "This verdict has just changed.");
  };
  watch(["calls"], follow, sheet.signal);
  ask(verdict);
}

/** The evidence is cut to the cards that were tapped, so after a wrong tap the true ones may lie outside it. */
function retapPhoto(verdict) {
  const sheet = openSheetAbout(verdict, "Measure the photo");
  askForTapsOnPhoto(sheet, verdict.upload_id, async (taps) => {
    await correctMeasurement(verdict, (seen) => api.judgePhoto(verdict.upload_id, taps, seen));
    sheet.close();
  });
}

export function saveAsTestCase(verdict) {
  const settled = verdict.outcome !== "undecided";
  const saved = `It is saved with the call “${HEADLINES[verdict.outcome]}”.`;
  const download = element("a.button.primary", { href: urls.testCase(verdict), download: true, hidden: true }, "Download");
  const player = playerFor(verdict, urls.footage(verdict), "The footage to be saved", () => (download.hidden = false));
  openSheetAbout(verdict, "Save as test case").show(
    element("p", "Watch the footage before you share it. Nothing is sent anywhere: it downloads to this phone."),
    player,
    element("p.quiet", saved, !settled && " If you know what really happened, make the call first."),
    download,
  );
}
