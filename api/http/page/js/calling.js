// "Call it now": having the referee look again when it has said nothing.

import { showAnswer } from "./announcing.js";
import { api, tapped } from "./api.js";
import { button, closeSheet, openSheet, toast } from "./controls.js";
import { element } from "./dom.js";
import { askIfSame, enterByHand } from "./entering.js";
import { knownByNow } from "./latest-call.js";
import { askForTaps } from "./pointing.js";
import { state, watch } from "./store.js";
import { onFrozenView } from "./tap.js";

const ANOTHER = {
  jump: () => ({ label: "Point at Devil", run: () => point("devil") }),
  flip: (said) => ({ label: "Enter another", run: () => enterByHand("flip", said) }),
};

/** `said` is the request's body. With taps in it a refusal is the caller's to show, since a tap can be moved. */
export async function callNow(kind, said = {}) {
  const wasKnown = knownByNow();
  try {
    const call = await api.callNow(kind, said);
    closeSheet();
    showAnswer(call);
    if (wasKnown(call) && !said.view && !said.same) toast(`That ${kind} has its verdict already.`, ANOTHER[kind](said));
  } catch (error) {
    if (error.code === "same_throw") return askIfSame(error.current, "The referee cannot tell whether it has counted this one.", (same) => callNow(kind, { ...said, same }));
    if (!error.status || (said.view && !("same" in said))) throw error;
    if (cameMeanwhile(kind, wasKnown)) return;
    if (error.tap) await point(error.tap, error.message);
    else offerEntry(kind, said, error.message);
  }
}

async function point(first, why) {
  const sheet = openCallSheet("jump");
  const ask = (source, send) => {
    const measure = (taps) => send((view) => callNow("jump", { ...tapped(taps), view }));
    askForTaps(sheet, source, measure, { first, why, confirming: true, ways: [entryButton("jump")] });
  };
  await onFrozenView(sheet, ask).catch((error) => offerEntry("jump", {}, error.message));
}

function offerEntry(kind, said, why) {
  openCallSheet(kind).show(element("p.notice", { role: "alert" }, why), entryButton(kind, said, { class: "primary" }));
}

const entryButton = (kind, said, attributes) => button("Enter it by hand", () => enterByHand(kind, said), attributes);

const cameMeanwhile = (kind, wasKnown) => state.latest_call.call?.kind === kind && !wasKnown(state.latest_call.call);

/** It gives way to a verdict from the camera or from another phone, which is what the player wanted. */
export function openCallSheet(kind, title = "Call it now") {
  const [sheet, wasKnown] = [openSheet(title), knownByNow()];
  watch(["latest_call"], () => cameMeanwhile(kind, wasKnown) && sheet.close(), sheet.signal);
  return sheet;
}
