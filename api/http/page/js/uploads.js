// Judging a video or a photo from this phone.

import { announce } from "./announcing.js";
import { api, urls } from "./api.js";
import { button, openSheet, pickFile } from "./controls.js";
import { byId, element, icon, redraw } from "./dom.js";
import { recall, remember } from "./memory.js";
import { askForTapsOnPhoto } from "./pointing.js";
import { questionCard } from "./questions.js";
import { callAttention, currentScreen } from "./screens.js";
import { finished, Progress, send, unfinished } from "./sending.js";
import { keep, state, watch } from "./store.js";
import { counted, linkTo, sentence } from "./words.js";

export function startUploads() {
  byId("send-video").addEventListener("click", () => sendVideo());
  byId("send-photo").addEventListener("click", () => pickAndSend("image/*"));
  for (const id of unfinished()) new Upload().follow({ id });
}

/** With `flip`, that card's flips are judged in place of jumps, and `player_id` says whose they are. */
export const sendVideo = (options) => pickAndSend("video/*", options);

async function pickAndSend(accept, options) {
  const file = await pickFile(accept);
  if (file) new Upload().follow({ file, options });
}

class Upload {
  #id = null;
  #questions = new Map(); // the card of each that is open, by its id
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
      return await this.#reportVideo(upload);
    } catch (error) {
      const message = `${file?.name ?? "The upload"}: ${error.message}`;
      redraw(this.#content, element("p.problem", { role: "alert" }, message));
      this.#callAttention(message);
    }
    this.#forget();
  }

  async #reportVideo(upload) {
    const [sought, asked] = [upload.flipped ? "flip" : "jump", upload.questions];
    const verdicts = await Promise.all([...upload.verdicts, ...upload.flips].map((id) => api.call({ kind: sought, id })));
    const [report, questions] = [element("div.stack"), element("div.stack")];
    const ids = new Set([...verdicts.map((verdict) => verdict.id), ...asked]); // a yes gives a call with its question's id
    keep(...verdicts);
    const draw = () => {
      const calls = [...ids].map((id) => state.calls.get(id)).filter(Boolean);
      const found = calls.length ? `Found ${counted(calls.length, sought)}.` : `No ${sought} found.`;
      const hint = !ids.size && upload.hint && ` ${sentence(upload.hint)}`;
      this.#drawQuestions(questions, asked);
      redraw(
        report,
        (calls.length > 0 || !this.#questions.size) && element("p", { role: "status" }, element("strong", found), hint),
        calls.map((verdict) => element("a", { href: linkTo(verdict) }, verdict.summary)),
        upload.warnings.map((warning) => element("p.quiet", sentence(warning))),
      );
    };
    redraw(this.#content, report, questions);
    watch(["calls", "questions"], draw, this.#stop.signal);
    if (!asked.length) this.#forget();
    if (verdicts.length && recall("upload-announced") !== this.#id) announce(verdicts.at(-1));
    remember("upload-announced", this.#id);
    if (asked.length) this.#callAttention(`Was that a ${sought} in your video?`);
    else if (!verdicts.length) this.#callAttention(`No ${sought} found in your video.`);
  }

  #drawQuestions(holder, ids) {
    const open = state.questions.items.filter((question) => ids.includes(question.id));
    if (open.length === this.#questions.size) return;
    this.#questions = new Map(open.map((question) => [question.id, this.#questions.get(question.id) ?? questionCard(question, true)]));
    redraw(holder, [...this.#questions.values()]);
    if (!open.length && state.paired) this.#forget();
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

  #callAttention(message) {
    if (!this.#stop.signal.aborted) callAttention(message, this.#row);
  }

  #dismiss() {
    for (const id of this.#questions.keys()) api.answerNo(id).catch(() => {}); // nobody else would ever see it
    this.#stop.abort();
    this.#row.remove();
    this.#forget();
  }

  #forget() {
    remember("uploads", unfinished().filter((id) => id !== this.#id));
  }
}
