// This phone's requests as a camera. Each is answered with its orders: to film, to pause or to stand by.

import { ask } from "../api.js";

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

const send = (method, path, json, options) => ask(method, `/cameras/phones/${ownId()}${path}`, json, { patienceMs: PATIENCE_MS, ...options });

/** It goes through even if the page is closing. */
export const callIn = (state) => send("PUT", "", { name: NAME, state }, { keepalive: true });

export const sendVideo = (body) => send("POST", "/video", null, { body });
