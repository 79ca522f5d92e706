// Counting a token's folds by camera: a tap in the live view or in a photo.

import { api, urls } from "./api.js";
import { asSeen } from "./conflicts.js";
import { button, openSheet, pickFile, report } from "./controls.js";
import { element, figure, icon } from "./dom.js";
import { recall, remember } from "./memory.js";
import { cited } from "./citing.js";
import { finished, Progress, send } from "./sending.js";
import { state } from "./store.js";
import { onFrozenView, tappable } from "./tap.js";
import { counted } from "./words.js";

export const size = (text) => element("p.size", { class: text.length > 7 ? "size long" : null }, text);

let photoBeforeReload = recall("folds-photo");

/**
 * Two phones that record the same fold make one, and a count is accepted only if it is the one that was shown.
 * If another phone has settled on the `wanted` count already, there is nothing to tell.
 */
export function changeFolds(token, send, wanted = null) {
  return asSeen(token, (it) => [it.folds, it.camera_folds], send).catch((error) => {
    if (error.code !== "stale") throw error;
    const { owner, folds, camera_folds: seen } = error.current;
    if (folds === wanted && seen === null) return error.current;
    const camera = seen === null ? "" : `, and the camera last counted ${seen}`;
    throw new Error(`Someone changed this token first, so yours was not saved. ${owner}'s has ${counted(folds, "fold")}${camera}.`);
  });
}

/** Opens the sheet again, once, if the page was reloaded with a photo in it. */
export function resumeCounting(candidates) {
  if (photoBeforeReload) countFolds(candidates, null, photoBeforeReload);
  photoBeforeReload = null;
}

/** `candidates` are the recorded tokens that it may be. `tapped` is a tap already made in the live view. */
export function countFolds(candidates, tapped = null, sentId = null) {
  const sheet = openSheet("Count folds");
  sheet.signal.addEventListener("abort", () => remember("folds-photo", null));
  const photoButton = (label) => {
    const control = element("button", icon("photo"), label);
    control.addEventListener("click", () => usePhoto().catch(report));
    return control;
  };

  /** A tap in the live view may be a stray one, so its count is held against a record only if the player asks. */
  function askForTap(source, uploadId, send) {
    const only = candidates.length === 1 && !tapped ? candidates[0] : null;
    const read = async (at, token = only) => {
      const reading = await send((view) => api.readFolds(at, { upload_id: uploadId, view }, token?.id));
      const comparisons = candidates.map((each) => button(`Compare with ${each.name}`, () => read(at, each)));
      sheet.show(
        ...result(reading, sheet),
        reading.folds !== null && !token && comparisons,
        button("Tap again", () => (uploadId ? askForTap(source, uploadId, send) : start())),
      );
    };
    const otherPhoto = photoButton(uploadId ? "Use another photo" : "Use a photo instead");
    sheet.show(tappable(source, "Tap the folded token.", read, { tapped }), otherPhoto);
    tapped = null;
  }

  async function usePhoto() {
    const file = await pickFile("image/*");
    if (file) await openPhoto(async (progress) => (await send(file, progress, sheet.signal, { only: "photo" })).id);
  }

  async function openPhoto(getId) {
    const progress = new Progress();
    sheet.show(progress.element);
    try {
      const id = await getId(progress);
      if (!sheet.signal.aborted) remember("folds-photo", id);
      await finished(id, progress, sheet.signal);
      askForTap(urls.photo(id), id, (request) => request());
    } catch (error) {
      if (sheet.signal.aborted) return;
      await start();
      throw error;
    }
  }

  async function start() {
    if (state.table.has_view) return onFrozenView(sheet, (source, send) => askForTap(source, null, send));
    sheet.show(element("p", "There is no live view now. Photograph the token beside a whole card."), photoButton("Send a photo"));
  }

  if (sentId) openPhoto(() => sentId).catch(report);
  else start().catch(report);
}

function result(reading, sheet) {
  const token = reading.contortionist;
  const accept = async () => {
    await changeFolds(token, api.acceptReading);
    sheet.close();
  };
  const counts = reading.folds !== null;
  return [
    counts ? size(reading.size) : element("h3", "The camera cannot tell"),
    counts && element("dl.figures", figure("Folds", reading.folds), figure("Cards for Octo Opus", reading.draw)),
    element("p", { role: "status" }, reading.summary),
    counts && token?.folds === reading.folds && element("p.quiet", `That agrees with the record of ${token.owner}'s token.`),
    counts && token?.camera_folds === reading.folds && element(
      "div.notice.stack",
      element("p", `The record of ${token.owner}'s token says ${counted(token.folds, "fold")}.`),
      button(`Accept ${counted(token.camera_folds, "fold")}`, accept, { class: "primary" }),
    ),
    counts && token && ![token.folds, token.camera_folds].includes(reading.folds) && element(
      "p.notice",
      `The record of ${token.owner}'s token stays at ${counted(token.folds, "fold")}.`,
      token.camera_folds !== null && " Its question is still open: answer that first.",
    ),
    element("img", { src: urls.foldsEvidence(reading), alt: "The token and the whole cards that gave the scale" }),
    reading.rulings.length > 0 && element("details", element("summary", "Rulings"), cited(reading.rulings)),
  ];
}
