// Counting a token's folds by camera: a tap in the live view or in a photo.

import { api, urls } from "./api.js";
import { button, openSheet, pickFile, report } from "./controls.js";
import { element, icon } from "./dom.js";
import { hasLiveView } from "./live.js";
import { cited } from "./rulings.js";
import { finished, Progress, send } from "./sending.js";
import { tappable } from "./tap.js";
import { counted } from "./words.js";

export const size = (text) => element("p.size", { class: text.length > 7 ? "size long" : null }, text);

/** With a token, the count is also compared with its record. */
export function countFolds(token) {
  const sheet = openSheet("Count folds");
  const photoButton = (label) => {
    const control = element("button", icon("photo"), label);
    control.addEventListener("click", () => usePhoto().catch(report));
    return control;
  };

  function askForTap(source, uploadId) {
    const read = async (at) => {
      const reading = await api.readFolds(at, uploadId, token?.id);
      sheet.show(result(reading, sheet), button("Tap again", () => (uploadId ? askForTap(source, uploadId) : start())));
    };
    sheet.show(tappable(source, "Tap the folded token.", read), photoButton(uploadId ? "Use another photo" : "Use a photo instead"));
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

  function start() {
    if (hasLiveView()) return askForTap(urls.liveView(), null);
    sheet.show(element("p", "There is no live view now. Photograph the token beside a whole card."), photoButton("Send a photo"));
  }

  start();
}

function result(reading, sheet) {
  const token = reading.contortionist;
  const accept = async () => {
    await api.acceptReading(token.id);
    sheet.close();
  };
  const figure = (name, value) => element("div", element("dt", name), element("dd", String(value)));
  const counts = reading.folds !== null;
  return [
    counts ? size(reading.size) : element("h3", "The camera cannot tell"),
    counts && element("dl.figures", figure("Folds", reading.folds), figure("Cards for Octo Opus", reading.draw)),
    element("p", { role: "status" }, reading.summary),
    counts && token && token.camera_folds === null && element("p.quiet", "That agrees with the record."),
    counts && token?.camera_folds != null && element(
      "div.notice.stack",
      element("p", `The record says ${counted(token.folds, "fold")}.`),
      button(`Accept ${counted(token.camera_folds, "fold")}`, accept, { class: "primary" }),
    ),
    element("img", { src: urls.foldsEvidence(reading), alt: "The token and the whole cards that gave the scale" }),
    reading.rulings.length > 0 && element("details", element("summary", "Rulings"), cited(reading.rulings)),
  ];
}
