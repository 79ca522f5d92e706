// Getting a file to the laptop and waiting until it has been read, with a progress bar.

import { api, cancelled } from "./api.js";
import { element, setText, sleep } from "./dom.js";
import { recall } from "./memory.js";
import { sentence } from "./words.js";

const ASK_AGAIN_MS = 400;

/** What the table's page must take up when it loads: videos that are being judged or asked about, and photos not yet measured. */
export const unfinished = () => recall("uploads") ?? [];

export class Progress {
  #label = element("p", { role: "status" });
  #bar = element("progress", { max: 1, "aria-label": "Progress" });
  element = element("div.progress", this.#label, this.#bar);

  /** Without a fraction, the bar only shows that something is happening. */
  set(label, fraction) {
    setText(this.#label, label);
    if (fraction) this.#bar.value = fraction;
    else this.#bar.removeAttribute("value");
  }
}

export async function send(file, progress, signal, options) {
  progress.set(`Sending ${file.name}`);
  // Asked first, because a browser reports a refusal in the middle of sending as a broken connection.
  const { size_bytes: mostBytes } = await api.uploadLimits();
  if (file.size > mostBytes) throw new Error(`It is over the limit of ${mostBytes / 1e9} GB. Trim it to the throw.`);
  return api.upload(file, (fraction) => progress.set(`Sending ${file.name}`, fraction), signal, options);
}

/**
 * The upload once it is done. The laptop keeps its queue through a restart, so this waits through one too.
 * If `signal` aborts first, the laptop is told to drop it.
 */
export async function finished(uploadId, progress, signal) {
  for (;;) {
    const cancelling = signal.aborted;
    const upload = await (cancelling ? api.cancelUpload : api.uploadStatus)(uploadId).catch((error) => {
      if (error.status) throw error;
    });
    if (upload && cancelling) throw cancelled();
    if (signal.aborted && !cancelling) continue;
    if (upload?.status === "done") return upload;
    if (upload?.status === "error") throw new Error(sentence(upload.error));
    if (upload?.status === "running") progress.set("Looking at it", upload.progress);
    else progress.set(upload ? "Waiting its turn" : "Waiting for the laptop");
    await sleep(ASK_AGAIN_MS);
  }
}
