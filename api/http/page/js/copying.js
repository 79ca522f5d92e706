// A verdict on the clipboard, to paste into a call's chat: its picture with the sentence under it, and the sentence.

import { urls } from "./api.js";
import { button, toast } from "./controls.js";
import { nameOf } from "./store.js";

/** @import { Call } from "./types.js" */

const LETTERS_ACROSS = 30;
const LINE_HEIGHT = 1.35;

/** @param {() => Call} current The verdict as it stands at the tap. Browsers offer this only on localhost and over HTTPS. */
export function copyButton(current) {
  const copy = async () => {
    const call = current();
    const sentence = [nameOf(call.player_id), call.summary].filter(Boolean).join(": ");
    // Promises, since Safari takes an item only in the tap itself.
    const parts = {
      "image/png": captioned(urls.evidence(call), sentence),
      "text/plain": new Blob([sentence], { type: "text/plain" }),
    };
    await navigator.clipboard.write([new ClipboardItem(parts)]);
    toast("Copied. Paste it into the call's chat.");
  };
  return "ClipboardItem" in window && isSecureContext && button("Copy the verdict", copy);
}

/** @type {(source: string, sentence: string) => Promise<Blob>} A chat pastes the picture alone, so that carries the words. */
async function captioned(source, sentence) {
  const picture = await createImageBitmap(await (await fetch(source)).blob());
  const canvas = document.createElement("canvas");
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const sizePx = picture.width / LETTERS_ACROSS;
  const font = `600 ${sizePx}px system-ui, sans-serif`;
  pen.font = font;
  const lines = [""];
  for (const word of sentence.split(" ")) {
    if (pen.measureText(lines.at(-1) + word).width > picture.width - 2 * sizePx) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  Object.assign(canvas, { width: picture.width, height: picture.height + sizePx * (1 + LINE_HEIGHT * lines.length) });
  pen.fillStyle = "#101714";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, 0, 0);
  Object.assign(pen, { font, fillStyle: "#edf0e9" });
  for (const [index, line] of lines.entries()) pen.fillText(line, sizePx, picture.height + sizePx * LINE_HEIGHT * (index + 1));
  return new Promise((resolve, reject) =>
    canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("The picture could not be copied.")))),
  );
}
