// Judging a video or a photo from this phone.

import { announce } from "./announcing.js";
import { api, urls } from "./api.js";
import { button, openSheet, pickFile, toast } from "./controls.js";
import { byId, element, icon, redraw } from "./dom.js";
import { recall, remember } from "./memory.js";
import { askForTapsOnPhoto } from "./pointing.js";
import { currentScreen, goTo, markNews } from "./screens.js";
import { finished, Progress, send } from "./sending.js";
import { counted, linkTo, sentence } from "./words.js";

export function startUploads() {
  byId("send-video").addEventListener("click", () => sendVideo());
  byId("send-photo").addEventListener("click", () => pickAndSend("image/*"));
  for (const id of unfinished()) new Upload().follow({ id });
}

/** With `flip`, that card's flips are judged in place of jumps. */
export const sendVideo = (options) => pickAndSend("video/*", options);

async function pickAndSend(accept, options) {
  const file = await pickFile(accept);
  if (file) new Upload().follow({ file, options });
}

/** What a reload must take up again: videos that are being judged, and photos that are not yet measured. */
const unfinished = () => recall("uploads") ?? [];

class Upload {
  #id = null;
  #stop = new AbortController();
  #content = element("div.stack");
  #row = element("div.upload", this.#content, button(icon("close"), () => this.#dismiss(), { class: "bare", "aria-label": "Dismiss upload" }));

  async follow({ file, options, id }) {
    const progress = new Progress();
    this.#content.append(progress.element);
    byId("uploads").append(this.#row);
    if (options?.flip) this.#row.scrollIntoView({ block: "center" }); // it was asked for from a sheet
    try {
      this.#id = id ?? (await send(file, progress, this.#stop.signal, options)).id;
      if (file) remember("uploads", [...unfinished(), this.#id]);
      const upload = await finished(this.#id, progress, this.#stop.signal);
      if (upload.kind === "photo") return this.#offerPhoto();
      await this.#reportVideo(upload);
    } catch (error) {
      const message = `${file?.name ?? "The upload"}: ${error.message}`;
      redraw(this.#content, element("p.problem", { role: "alert" }, message));
      this.#callAttention(message);
    }
    this.#forget();
  }

  async #reportVideo(upload) {
    const verdicts = await Promise.all([...upload.verdicts.map(api.verdict), ...upload.flips.map(api.flip)]);
    const sought = upload.flipped ? "flip" : "jump";
    const found = verdicts.length ? `Found ${counted(verdicts.length, sought)}.` : `No ${sought} found.`;
    redraw(
      this.#content,
      element("p", { role: "status" }, element("strong", found), !verdicts.length && upload.hint && ` ${sentence(upload.hint)}`),
      verdicts.map((verdict) => element("a", { href: linkTo(verdict) }, verdict.summary)),
      upload.warnings.map((warning) => element("p.quiet", sentence(warning))),
    );
    if (verdicts.length) announce(verdicts.at(-1));
    else this.#callAttention(`No ${sought} found in your video.`);
  }

  #offerPhoto() {
    const thumbnail = element("img", { src: urls.photo(this.#id), alt: "" });
    redraw(this.#content, element("div.photo", thumbnail, button("Measure the photo", () => this.#measurePhoto(), { class: "primary" })));
    if (recall("photo-put-aside") === this.#id) return;
    if (currentScreen().name === "table" && !document.querySelector("dialog[open]")) this.#measurePhoto();
    else this.#callAttention("Your photo is ready to be measured.");
  }

  #measurePhoto() {
    const sheet = openSheet("Measure the photo");
    remember("photo-put-aside", null);
    sheet.signal.addEventListener("abort", () => remember("photo-put-aside", this.#id));
    askForTapsOnPhoto(sheet, this.#id, async (taps) => {
      const verdict = await api.judgePhoto(this.#id, taps);
      sheet.close();
      this.#dismiss();
      announce(verdict);
    });
  }

  /** The player may have gone to another screen, or to another part of this one. */
  #callAttention(message) {
    if (this.#stop.signal.aborted) return;
    const { top, bottom } = this.#row.getBoundingClientRect();
    if (top > 0 && bottom < byId("call-now").getBoundingClientRect().top) return;
    markNews("table");
    toast(message, { label: "Show", run: () => goTo("table", this.#row) });
  }

  #dismiss() {
    this.#stop.abort();
    this.#row.remove();
    this.#forget();
  }

  #forget() {
    remember("uploads", unfinished().filter((id) => id !== this.#id));
  }
}
