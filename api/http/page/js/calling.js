// "Call it now": having the referee look again when it has said nothing.

import { justEntered, showAnswer, tablesLatestId } from "./announcing.js";
import { api } from "./api.js";
import { on } from "./connection.js";
import { button, onTap, openSheet, toast } from "./controls.js";
import { measureAgain } from "./corrections.js";
import { byId, element } from "./dom.js";
import { enterByHand } from "./entering.js";
import { callAwaitedFlip } from "./flipping.js";
import { askForTaps } from "./pointing.js";

export function startCalling() {
  onTap(byId("call-now"), () => callAwaitedFlip() ?? callNow());
  onTap(byId("enter-jump"), enterByHand);
}

async function callNow() {
  const knownId = tablesLatestId();
  try {
    const verdict = await api.callNow({});
    showAnswer(verdict);
    if (verdict.id === knownId) toast("That jump has its verdict already.", { label: "Point at Devil", run: () => point("devil") });
  } catch (error) {
    if (!error.status) throw error;
    if (tablesLatestId() !== knownId) return; // the camera or another phone was quicker
    if (!error.tap) offerEntry(error.message);
    else if (justEntered()) askWhichJump(knownId, () => point(error.tap, error.message));
    else await point(error.tap, error.message);
  }
}

/** On a frozen view, so that the cards stay under the finger whatever the players do meanwhile. */
async function point(first, why) {
  const sheet = openCallSheet();
  try {
    const frozen = URL.createObjectURL(await api.liveView());
    if (sheet.signal.aborted) return URL.revokeObjectURL(frozen);
    sheet.signal.addEventListener("abort", () => URL.revokeObjectURL(frozen));
    const measure = async (taps) => {
      showAnswer(await api.callNow(taps));
      sheet.close();
    };
    askForTaps(sheet, frozen, measure, { first, why, confirming: true, ways: [entryButton()] });
  } catch (error) {
    offerEntry(error.message);
  }
}

/** The referee cannot tell which card is Devil, so neither can it tell whether this jump is counted already. */
function askWhichJump(enteredId, onAnother) {
  openCallSheet().show(
    element("p", "A jump was entered by hand a moment ago."),
    button("Measure that jump", async () => measureAgain(await api.verdict(enteredId)), { class: "primary" }),
    button("Call another jump", onAnother),
  );
}

function offerEntry(why) {
  openCallSheet().show(element("p.notice", { role: "alert" }, why), entryButton({ class: "primary" }));
}

const entryButton = (attributes) => button("Enter it by hand", enterByHand, attributes);

/** It gives way to a verdict from the camera or from another phone, which is what the player wanted. */
function openCallSheet() {
  const [sheet, knownId] = [openSheet("Call it now"), tablesLatestId()];
  on("verdict", () => tablesLatestId() !== knownId && sheet.close(), sheet.signal);
  return sheet;
}
