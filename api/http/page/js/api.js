// Every request that the page makes. A failure is an Error whose message a player can read.

import { sentence } from "./words.js";

const ROOT = "/api/v1";
const PATIENCE_MS = 60_000; // measuring a photo on a busy laptop takes seconds; a sleeping one never answers
const UNREACHABLE = "The laptop cannot be reached. Is this phone still on its Wi-Fi?";

const verdictPath = (id) => `/verdicts/${encodeURIComponent(id)}`;
const pair = (point) => point && [point.x, point.y];
const tapped = (taps) => ({ devil_at: pair(taps.devil), last_creature_at: pair(taps.last_creature) });

export const urls = {
  events: `${ROOT}/events`,
  // The queries only make the address differ when the picture does.
  liveView: () => `${ROOT}/view?at=${Date.now()}`,
  pairingCode: () => `${ROOT}/pairing/code?at=${Date.now()}`,
  evidence: (verdict) => `${ROOT}${verdictPath(verdict.id)}/evidence${verdict.remeasured ? `?revision=${verdict.revision}` : ""}`,
  replay: (verdict) => `${ROOT}${verdictPath(verdict.id)}/replay`,
  footage: (verdict) => `${ROOT}${verdictPath(verdict.id)}/footage`,
  testCase: (verdict) => `${ROOT}${verdictPath(verdict.id)}/test-case`,
  photo: (upload) => `${ROOT}/uploads/${upload.id}/photo`,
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
  rulings: async () => (await ask("GET", "/rulings")).items,

  verdicts({ limit, cursor, sources = [] }) {
    const query = new URLSearchParams([["limit", limit], ...sources.map((source) => ["source", source])]);
    if (cursor) query.set("cursor", cursor);
    return ask("GET", `/verdicts?${query}`);
  },
  verdict: (id) => ask("GET", verdictPath(id)),
  enterJump: (jump) => ask("POST", "/verdicts", jump),
  override: (id, call) => ask("PUT", `${verdictPath(id)}/override`, call),
  undoOverride: (id) => ask("DELETE", `${verdictPath(id)}/override`),
  remeasure: (id, taps) => ask("PUT", `${verdictPath(id)}/remeasure`, tapped(taps)),
  undoRemeasure: (id) => ask("DELETE", `${verdictPath(id)}/remeasure`),

  upload,
  uploadLimits: () => ask("GET", "/uploads/limits"),
  uploadStatus: (id) => ask("GET", `/uploads/${id}`),
  judgePhoto: (id, taps) => ask("POST", `/uploads/${id}/jump`, tapped(taps)),

  addToken: (fields) => ask("POST", "/contortionists", fields),
  editToken: (id, fields) => ask("PATCH", `/contortionists/${id}`, fields),
  removeToken: (id) => request("DELETE", `/contortionists/${id}`),
  fold: (id) => ask("POST", `/contortionists/${id}/fold`),
  undoFold: (id) => ask("POST", `/contortionists/${id}/undo`),
  acceptReading: (id) => ask("POST", `/contortionists/${id}/reading`),
  dismissReading: (id) => ask("DELETE", `/contortionists/${id}/reading`),
  sacrifice: (id) => ask("POST", "/sacrifice", { contortionist_id: id }),
  readFolds: (point, uploadId, tokenId) =>
    ask("POST", "/folds", { at: pair(point), upload_id: uploadId, contortionist_id: tokenId }),
};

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
function upload(file, onProgress, signal) {
  const [sending, form] = [new XMLHttpRequest(), new FormData()];
  form.append("file", file);
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => sending.abort());
    sending.upload.onprogress = (sent) => onProgress(sent.loaded / sent.total);
    sending.onabort = () => reject(signal.reason);
    sending.onerror = () => reject(new Error("The upload broke off. Stay on this page while it is sent, and try again."));
    sending.onload = () => (sending.status === 202 ? resolve(sending.response) : reject(refusal(sending.status, sending.response)));
    sending.open("POST", `${ROOT}/uploads`);
    sending.responseType = "json";
    sending.send(form);
  });
}

/** `status` is there only if the laptop answered, and `tap` only if it asks for one. */
function refusal(status, problem) {
  const message = sentence(problem?.detail ?? `the laptop answered with error ${status}`);
  return Object.assign(new Error(message), { status, tap: problem?.tap, problem });
}
