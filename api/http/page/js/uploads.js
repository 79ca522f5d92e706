// Judging a video or a photo from this phone.

import { announce } from "./announcing.js";
import { api, urls } from "./api.js";
import { button, openSheet, pickFile } from "./controls.js";
import { byId, element, icon, redraw } from "./dom.js";
import { recall, remember } from "./memory.js";
import { finished, Progress, send } from "./sending.js";
import { tappable } from "./tap.js";
import { counted, sentence } from "./words.js";

const awaited = new Set(recall("uploads") ?? []); // a phone may reload the page while a video is judged

export function startUploads() {
  for (const [id, accept] of [["send-video", "video/*"], ["send-photo", "image/*"]]) {
    byId(id).addEventListener("click", async () => {
      const file = await pickFile(accept);
      if (file) follow({ file });
    });
  }
  for (const id of awaited) follow({ id });
}

async function follow({ file, id }) {
  const [progress, stop] = [new Progress(), new AbortController()];
  const content = element("div.stack", progress.element);
  const dismiss = () => {
    stop.abort();
    row.remove();
  };
  const row = element("div.upload", content, button(icon("close"), dismiss, { class: "bare", "aria-label": "Dismiss upload" }));
  byId("uploads").append(row);
  try {
    id ??= (await send(file, progress, stop.signal)).id;
    remember("uploads", [...awaited.add(id)]);
    const upload = await finished(id, progress, stop.signal);
    if (upload.kind === "photo") offerPhoto(upload, content, dismiss);
    else await reportVideo(upload, content);
  } catch (error) {
    redraw(content, element("p.problem", { role: "alert" }, `${file?.name ?? "The upload"}: ${error.message}`));
  } finally {
    awaited.delete(id);
    remember("uploads", [...awaited]);
  }
}

async function reportVideo(upload, content) {
  const verdicts = await Promise.all(upload.verdicts.map((id) => api.verdict(id)));
  const found = verdicts.length ? `Found ${counted(verdicts.length, "jump")}.` : `No jump found. ${upload.hint ? sentence(upload.hint) : ""}`;
  redraw(
    content,
    element("p", { role: "status" }, element("strong", found)),
    verdicts.map((verdict) => element("a", { href: `#verdict/${verdict.id}` }, verdict.summary)),
    upload.warnings.map((warning) => element("p.quiet", sentence(warning))),
  );
  if (verdicts.length) announce(verdicts.at(-1));
}

function offerPhoto(upload, content, dismiss) {
  const measure = () => measurePhoto(upload, dismiss);
  redraw(content, button("Measure the photo", measure));
  if (!document.querySelector("dialog[open]")) measure();
}

/** Devil first. The last creature is asked for only if the row cannot be found without it. */
function measurePhoto(upload, onMeasured) {
  const sheet = openSheet("Measure the photo");
  const judge = async (devil, lastCreature) => {
    const verdict = await api.judgePhoto(upload.id, { devil, last_creature: lastCreature });
    sheet.close();
    onMeasured();
    announce(verdict);
  };
  const askForRow = (devil, why) =>
    sheet.show(
      element("p.notice", { role: "alert" }, why),
      tappable(urls.photo(upload), "Tap the row's last creature.", (point) => judge(devil, point)),
      button("Tap Devil again", askForDevil),
    );
  const askForDevil = () =>
    sheet.show(
      tappable(urls.photo(upload), "Tap Devil.", (devil) =>
        judge(devil, null).catch((error) => {
          if (error.status !== 422 || error.tap === "devil") throw error;
          askForRow(devil, error.message);
        }),
      ),
    );
  askForDevil();
}
