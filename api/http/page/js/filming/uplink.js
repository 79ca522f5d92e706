// This phone's requests as a camera. Each is answered with its orders: to film, to pause or to stand by.

const PATIENCE_MS = 4000;
const ID_KEY = "table-referee.v1.camera-id";
const NAME = [[/iPhone/, "iPhone"], [/iPad/, "iPad"], [/Android/, "Android phone"]].find(([sign]) => sign.test(navigator.userAgent))?.[1] ?? "Phone";

let id = null;

/** Kept through a reload, so that the laptop knows this camera again, but not shared with another tab. */
function ownId() {
  try {
    id ??= sessionStorage.getItem(ID_KEY) ?? crypto.randomUUID();
    sessionStorage.setItem(ID_KEY, id);
  } catch {
    id ??= crypto.randomUUID();
  }
  return id;
}

/** It goes through even if the page is closing. */
export function callIn(state) {
  const body = JSON.stringify({ name: NAME, state });
  return send("", { method: "PUT", body, headers: { "Content-Type": "application/json" }, keepalive: true });
}

export const sendVideo = (body) => send("/video", { method: "POST", body });

/** A failure has a `status` if the laptop answered. */
async function send(path, options) {
  const response = await fetch(`/api/v1/cameras/phones/${ownId()}${path}`, { signal: AbortSignal.timeout(PATIENCE_MS), ...options });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.detail), { status: response.status });
  return answer;
}
