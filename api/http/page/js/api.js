// Every request that the page makes. A failure is an Error whose message a player can read.

import { KINDS } from "./kinds.js";
import { sentence } from "./words.js";

const ROOT = "/api/v1";
const PATIENCE_MS = 60_000; // measuring a photo on a busy laptop takes seconds; a sleeping one never answers
const UNREACHABLE = "The laptop cannot be reached. Is this phone still on its Wi-Fi?";

/** Of a call, or of a question, which has the same pictures. */
export const verdictPath = (it) => `${it.if_so ? "/questions" : KINDS[it.kind].path}/${encodeURIComponent(it.id)}`;
const pair = (point) => point && [point.x, point.y];
const query = (fields) => `?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value != null))}`;
const at = (seen) => query({ revision: seen?.revision });
export const tapped = (taps) => ({ devil_at: pair(taps.devil), last_creature_at: pair(taps.last_creature) });

export const urls = {
  events: `${ROOT}/events`,
  // The queries only make the address differ when the picture does.
  liveView: () => `${ROOT}/view?at=${Date.now()}`,
  pairingCode: () => `${ROOT}/pairing/code?at=${Date.now()}`,
  evidence: (verdict) => `${ROOT}${verdictPath(verdict)}/evidence${at(verdict)}`,
  replay: (verdict) => `${ROOT}${verdictPath(verdict)}/replay${at(verdict)}`,
  export: (playerId) => `${ROOT}/calls/export${query({ player_id: playerId })}`,
  footage: (verdict) => `${ROOT}${verdictPath(verdict)}/footage`,
  testCase: (verdict) => `${ROOT}${verdictPath(verdict)}/test-case`,
  photo: (uploadId) => `${ROOT}/uploads/${uploadId}/photo`,
  foldsEvidence: (reading) => `${ROOT}/folds/${reading.id}/evidence`,
};

export const api = {
  liveView: async () => (await request("GET", "/view")).blob(),
  heldView: () => request("GET", "/view?hold=true"),
  cameras: () => ask("GET", "/cameras"),
  setPaused: (paused) => ask("PUT", "/camera", { paused }),
  setTrust: (trusting) => ask("PUT", "/trust", { trusting }),
  newGame: () => ask("POST", "/game"),
  invitation: () => ask("GET", "/pairing"),
  renewToken: () => ask("POST", "/pairing/renew"),

  calls: (which) => ask("GET", `/calls${query(which)}`),
  call: ({ kind, id }) => ask("GET", verdictPath({ kind, id })),
  callNow: (kind, said) => ask("POST", KINDS[kind].callPath, said),
  enter: (kind, entry) => ask("POST", KINDS[kind].path, entry),
  showToTable: (verdict) => ask("POST", `${verdictPath(verdict)}/show`),
  setPlayer: (seen, id) => ask("PUT", `${verdictPath(seen)}/player${at(seen)}`, { player_id: id }),
  override: (seen, call) => ask("PUT", `${verdictPath(seen)}/override${at(seen)}`, call),
  undoOverride: (seen) => ask("POST", `${verdictPath(seen)}/override/undo${at(seen)}`),
  remeasure: (seen, taps) => ask("PUT", `${verdictPath(seen)}/remeasure${at(seen)}`, tapped(taps)),
  undoRemeasure: (seen) => ask("DELETE", `${verdictPath(seen)}/remeasure${at(seen)}`),
  aim: (seen, change) => ask("PUT", `${verdictPath(seen)}/aim${at(seen)}`, change),
  expectFlip: (said) => ask("PUT", "/flips/watch", said),
  stopExpectingFlip: () => ask("DELETE", "/flips/watch"),
  answerYes: (id) => ask("POST", `/questions/${id}/yes`),
  answerNo: (id) => request("POST", `/questions/${id}/no`),

  addPlayer: (name) => ask("POST", "/players", { name }),
  editPlayer: (id, fields) => ask("PATCH", `/players/${id}`, fields),
  forgetPlayer: (id) => request("DELETE", `/players/${id}`),
  setUp: (id) => ask("PUT", "/players/up", { player_id: id }),

  upload,
  uploadLimits: () => ask("GET", "/uploads/limits"),
  uploadStatus: (id) => ask("GET", `/uploads/${id}`),
  cancelUpload: (id) => ask("DELETE", `/uploads/${id}`),
  judgePhoto: (id, taps, seen) => ask("POST", `/uploads/${id}/jump${at(seen)}`, { ...tapped(taps), verdict_id: seen?.id }),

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
  readFolds: (point, picture, tokenId) => ask("POST", "/folds", { at: pair(point), ...picture, contortionist_id: tokenId }),
};

export async function ask(method, path, body, options) {
  return (await request(method, path, body, options)).json();
}

export async function request(method, path, body, { patienceMs = PATIENCE_MS, ...options } = {}) {
  const sending = body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const patience = new AbortController(); // AbortSignal.timeout takes Chrome 103
  setTimeout(() => patience.abort(), patienceMs);
  const response = await fetch(ROOT + path, { method, signal: patience.signal, ...sending, ...options }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response;
}

/** Not by fetch, which cannot say how much has been sent. */
function upload(file, onProgress, signal, options = {}) {
  const [sending, form] = [new XMLHttpRequest(), new FormData()];
  form.append("file", file);
  return new Promise((resolve, reject) => {
    if (signal.aborted) throw cancelled();
    const abort = () => sending.abort();
    signal.addEventListener("abort", abort);
    // Once it has all gone, hanging up would only lose the id by which it can be cancelled.
    sending.upload.onload = () => signal.removeEventListener("abort", abort);
    sending.upload.onprogress = (sent) => onProgress(sent.loaded / sent.total);
    sending.onabort = () => reject(cancelled());
    sending.onerror = () => reject(new Error("The upload broke off. Stay on this page while it is sent, and try again."));
    sending.onload = () => (sending.status === 202 ? resolve(sending.response) : reject(refusal(sending.status, sending.response)));
    sending.open("POST", `${ROOT}/uploads${query(options)}`);
    sending.responseType = "json";
    sending.send(form);
  });
}

export const cancelled = () => new DOMException("It was cancelled.", "AbortError");

/** `status` is there only if the laptop answered, `tap` if it asks for one, and `current` with a conflict's `code`. */
function refusal(status, problem) {
  const message = sentence(problem?.detail ?? `the laptop answered with error ${status}`);
  return Object.assign(new Error(message), { status, code: problem?.code, tap: problem?.tap, current: problem?.current, problem });
}
