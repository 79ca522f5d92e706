// Fetching a verdict's videos, and handing its captioned clip to the phone.

import { request, verdictPath } from "./api.js";
import { button, toast } from "./controls.js";
import { element, sleep } from "./dom.js";

const ASK_AGAIN_MS = 700;
const BEING_MADE = 503;
const DOWNLOAD_MS = 60_000; // iOS asks the player first, and reads the file afterwards

export const pathOf = (verdict, part) => `${verdictPath(verdict)}/${part}`;

/** Videos are made after their verdict is announced, so this may have to wait. Null once it is no longer `wanted`. */
export async function whenMade(path, wanted) {
  for (;;) {
    try {
      return await request("GET", path);
    } catch (error) {
      if (error.status !== BEING_MADE) throw error;
    }
    await sleep(ASK_AGAIN_MS);
    if (!wanted()) return null;
  }
}

/** `current` gives the verdict as it stands at the tap. Browsers share files only over HTTPS. */
export function clipButton(current) {
  const canShare = navigator.canShare?.({ files: [new File([], "jump.mp4", { type: "video/mp4" })] });
  const label = canShare ? "Share a clip" : "Save a clip";
  const control = button(label, async () => {
    control.textContent = "Making the clip…";
    try {
      const verdict = current();
      const made = await whenMade(pathOf(verdict, "clip"), () => true);
      const file = new File([await made.blob()], `${verdict.kind}-${verdict.id}.mp4`, { type: "video/mp4" });
      await (canShare ? share(file) : save(file));
    } finally {
      control.textContent = label;
    }
  });
  return control;
}

/** A browser refuses to share when the tap was too long ago. The clip is saved then, so the tap is not lost. */
function share(file) {
  return navigator.share({ files: [file] }).catch((error) => error.name === "AbortError" || save(file));
}

function save(file) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  toast("The clip goes to this device's downloads.");
}
