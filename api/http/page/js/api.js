// Every request that the page makes. A failure is an Error whose message a player can read.

import { isFlip, sentence } from "./words.js";

const ROOT = "/api/v1";
const PATIENCE_MS = 60_000; // measuring a photo on a busy laptop takes seconds; a sleeping one never answers
const UNREACHABLE = "The laptop cannot be reached. Is this phone still on its Wi-Fi?";

export const verdictPath = (verdict) => `/${isFlip(verdict) ? "flips" : "verdicts"}/${encodeURIComponent(verdict.id)}`;
const said = ({ card, aim, player }) => ({ card, aimed_at: pair(aim), player });
const pair = (point) => point && [point.x, point.y];
const at = (seen) => `?revision=${seen.revision}`;
const measurement = (verdict) => `?measured=${[verdict.margin_mm, verdict.uncertainty_mm, ...Object.values(verdict.measured)]}`;
const tapped = (taps) => ({ devil_at: pair(taps.devil), last_creature_at: pair(taps.last_creature) });

export const urls = {
  events: `${ROOT}/events`,
  // The queries only make the address differ when the picture does.
  liveView: () => `${ROOT}/view?at=${Date.now()}`,
  pairingCode: () => `${ROOT}/pairing/code?at=${Date.now()}`,
  evidence: (verdict) => `${ROOT}${verdictPath(verdict)}/evidence${verdict.remeasured ? measurement(verdict) : ""}`,
  export: (player) => `${ROOT}/verdicts/export${player ? `?${new URLSearchParams({ player })}` : ""}`,
  footage: (verdict) => `${ROOT}${verdictPath(verdict)}/footage`,
  testCase: (verdict) => `${ROOT}${verdictPath(verdict)}/test-case`,
  photo: (uploadId) => `${ROOT}/uploads/${uploadId}/photo`,
  foldsEvidence: (reading) => `${ROOT}/folds/${reading.id}/evidence`,
};

export const api = {
  liveView: async () => (await request("GET", "/view")).blob(),
  callNow: (taps) => ask("POST", "/table/call", tapped(taps)),
  setPaused: (paused) => ask("PUT", "/camera", { paused }),
  setTrust: (trusting) => ask("PUT", "/trust", { trusting }),
  newGame: () => ask("POST", "/game"),
  invitation: () => ask("GET", "/pairing"),
  renewToken: () => ask("POST", "/pairing/renew"),

  verdicts: (which) => page("/verdicts", which),
  verdict: (id) => ask("GET", verdictPath({ id })),
  afresh: (verdict) => ask("GET", verdictPath(verdict)),
  enterJump: (jump) => ask("POST", "/verdicts", jump),
  showToTable: (verdict) => ask("POST", `${verdictPath(verdict)}/show`),
  setPlayer: (seen, player) => ask("PUT", `${verdictPath(seen)}/player${at(seen)}`, { player }),
  override: (seen, call) => ask("PUT", `${verdictPath(seen)}/override${at(seen)}`, call),
  undoOverride: (seen) => ask("POST", `${verdictPath(seen)}/override/undo${at(seen)}`),
  remeasure: (seen, taps) => ask("PUT", `${verdictPath(seen)}/remeasure${at(seen)}`, tapped(taps)),
  undoRemeasure: (seen) => ask("DELETE", `${verdictPath(seen)}/remeasure${at(seen)}`),

  flips: (which) => page("/flips", which),
  flip: (id) => ask("GET", `/flips/${encodeURIComponent(id)}`),
  latestFlip: () => ask("GET", "/flips/latest"),
  expectFlip: (flip) => ask("PUT", "/flips/watch", said(flip)),
  stopExpectingFlip: () => ask("DELETE", "/flips/watch"),
  callFlip: (flip) => ask("POST", "/flips/call", said(flip)),
  enterFlip: (flip) => ask("POST", "/flips", flip),
  aimFlip: (seen, card, number) => ask("PUT", `${verdictPath(seen)}/aim${at(seen)}`, { card, aimed_at: number }),

  addPlayer: (name) => ask("POST", "/players", { name }),
  editPlayer: (id, fields) => ask("PATCH", `/players/${id}`, fields),
  forgetPlayer: (id) => request("DELETE", `/players/${id}`),
  setUp: (player) => ask("PUT", "/players/up", { player }),

  upload,
  uploadLimits: () => ask("GET", "/uploads/limits"),
  uploadStatus: (id) => ask("GET", `/uploads/${id}`),
  cancelUpload: (id) => ask("DELETE", `/uploads/${id}`),
  judgePhoto: (id, taps, seen) => ask("POST", `/uploads/${id}/jump${seen ? at(seen) : ""}`, { ...tapped(taps), verdict_id: seen?.id }),

  addToken: (fields) => ask("POST", "/contortionists", fields),
  editToken: (seen, fields) => ask("PATCH", `/contortionists/${seen.id}${at(seen)}`, fields),
  removeToken: (seen) => request("DELETE", `/contortionists/${seen.id}${at(seen)}`),
  restoreToken: (id) => ask("POST", `/contortionists/${id}/restore`),
  fold: (seen) => ask("POST", `/contortionists/${seen.id}/fold${at(seen)}`),
  undoFold: (seen) => ask("POST", `/contortionists/${seen.id}/undo${at(seen)}`),
  acceptReading: (seen) => ask("POST", `/contortionists/${seen.id}/reading${at(seen)}`),
  dismissReading: (seen) => ask("DELETE", `/contortionists/${seen.id}/reading${at(seen)}`),
  followToken: (id, point) => ask("PUT", `/contortionists/${id}/following`, { at: pair(point) }),
  stopFollowing: (id) => ask("DELETE", `/contortionists/${id}/following`),
  sacrifice: (id) => ask("POST", "/sacrifice", { contortionist_id: id }),
  readFolds: (point, uploadId, tokenId) =>
    ask("POST", "/folds", { at: pair(point), upload_id: uploadId, contortionist_id: tokenId }),
};

function page(path, { limit, cursor, player, sources = [] }) {
  const query = new URLSearchParams([["limit", limit], ...sources.map((source) => ["source", source])]);
  if (cursor) query.set("cursor", cursor);
  if (player) query.set("player", player);
  return ask("GET", `${path}?${query}`);
}

export async function ask(method, path, body) {
  return (await request(method, path, body)).json();
}

export async function request(method, path, body) {
  const sending = body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(ROOT + path, { method, signal: AbortSignal.timeout?.(PATIENCE_MS), ...sending }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response;
}

/** Not by fetch, which cannot say how much has been sent. */
function upload(file, onProgress, signal, { photoOnly = false, flip = null } = {}) {
  const [sending, form] = [new XMLHttpRequest(), new FormData()];
  form.append("file", file);
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => sending.abort();
    signal.addEventListener("abort", abort);
    // Once it has all gone, hanging up would only lose the id by which it can be cancelled.
    sending.upload.onload = () => signal.removeEventListener("abort", abort);
    sending.upload.onprogress = (sent) => onProgress(sent.loaded / sent.total);
    sending.onabort = () => reject(signal.reason);
    sending.onerror = () => reject(new Error("The upload broke off. Stay on this page while it is sent, and try again."));
    sending.onload = () => (sending.status === 202 ? resolve(sending.response) : reject(refusal(sending.status, sending.response)));
    sending.open("POST", `${ROOT}/uploads${photoOnly ? "?only=photo" : flip ? `?flip=${flip}` : ""}`);
    sending.responseType = "json";
    sending.send(form);
  });
}

/** `status` is there only if the laptop answered, `tap` if it asks for one, and `current` if this phone was behind. */
function refusal(status, problem) {
  const message = sentence(problem?.detail ?? `the laptop answered with error ${status}`);
  return Object.assign(new Error(message), { status, tap: problem?.tap, current: problem?.current, problem });
}
