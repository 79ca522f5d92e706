// Counting a token's folds by camera: a tap in the live view or in a photo.

import { api, urls } from "./api.js";
import { button, openSheet, pickFile, report } from "./controls.js";
import { element, figure, icon } from "./dom.js";
import { hasLiveView } from "./live.js";
import { cited } from "./rulings.js";
import { finished, Progress, send } from "./sending.js";
import { tappable } from "./tap.js";
import { counted } from "./words.js";

export const size = (text) => element("p.size", { class: text.length > 7 ? "size long" : null }, text);

/** `candidates` are the recorded tokens that it may be. `tapped` is a tap already made in the live view. */
export function countFolds(candidates, tapped = null) {
  const sheet = openSheet("Count folds");
  const photoButton = (label) => {
    const control = element("button", icon("photo"), label);
    control.addEventListener("click", () => usePhoto().catch(report));
    return control;
  };

  function askForTap(source, uploadId, alreadyAt) {
    const read = async (at, token = candidates.length === 1 ? candidates[0] : null) => {
      const reading = await api.readFolds(at, uploadId, token?.id);
      const comparisons = candidates.map((each) => button(`Compare with ${each.name}`, () => read(at, each)));
      sheet.show(
        ...result(reading, sheet),
        reading.folds !== null && !token && comparisons,
        button("Tap again", () => (uploadId ? askForTap(source, uploadId) : start())),
      );
    };
    const otherPhoto = photoButton(uploadId ? "Use another photo" : "Use a photo instead");
    sheet.show(tappable(source, "Tap the folded token.", read, { tapped: alreadyAt }), otherPhoto);
  }

  async function usePhoto() {
    const file = await pickFile("image/*");
    if (!file) return;
    const progress = new Progress();
    sheet.show(progress.element);
    try {
      const upload = await finished((await send(file, progress, sheet.signal)).id, progress, sheet.signal);
      if (upload.kind !== "photo") throw new Error("That is a video. Folds are counted in a photo.");
      askForTap(urls.photo(upload), upload.id);
    } catch (error) {
      start();
      if (!sheet.signal.aborted) throw error;
    }
  }

  function start(alreadyAt) {
    if (hasLiveView()) return askForTap(urls.liveView(), null, alreadyAt);
    sheet.show(element("p", "There is no live view now. Photograph the token beside a whole card."), photoButton("Send a photo"));
  }

  start(tapped);
}

function result(reading, sheet) {
  const token = reading.contortionist;
  const accept = async () => {
    await api.acceptReading(token.id);
    sheet.close();
  };
  const counts = reading.folds !== null;
  return [
    counts ? size(reading.size) : element("h3", "The camera cannot tell"),
    counts && element("dl.figures", figure("Folds", reading.folds), figure("Cards for Octo Opus", reading.draw)),
    element("p", { role: "status" }, reading.summary),
    counts && token && token.camera_folds === null && element("p.quiet", `That agrees with the record of ${token.owner}'s token.`),
    counts && token?.camera_folds != null && element(
      "div.notice.stack",
      element("p", `The record of ${token.owner}'s token says ${counted(token.folds, "fold")}.`),
      button(`Accept ${counted(token.camera_folds, "fold")}`, accept, { class: "primary" }),
    ),
    element("img", { src: urls.foldsEvidence(reading), alt: "The token and the whole cards that gave the scale" }),
    reading.rulings.length > 0 && element("details", element("summary", "Rulings"), cited(reading.rulings)),
  ];
}
