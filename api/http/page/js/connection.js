// The laptop's news, passed on to whichever parts of the page listen for it.
//
// Beside the server's own events there are three: `resync` each time the stream opens, since news may have
// been missed; `offline` when it cannot be opened; and `paired`, true or false.

import { urls } from "./api.js";
import { sleep } from "./dom.js";
import { speaksVerdicts } from "./speech.js";

const RETRY_MS = 1000;
const UNPAIRED_RETRY_MS = 5000; // the code may be scanned into another tab
const OPENING_MS = 8000;
const SILENCE_MS = 20_000; // the server writes every 15 s, so longer means that it is asleep or out of reach

const listeners = new Map();
let attempt = new AbortController();

/** For good, or until the signal `until` aborts. */
export function on(name, listener, until) {
  listeners.set(name, [...(listeners.get(name) ?? []), listener]);
  until?.addEventListener("abort", () => listeners.set(name, listeners.get(name).filter((each) => each !== listener)));
}

export function publish(name, news) {
  for (const listener of listeners.get(name) ?? []) listener(news);
}

export async function connect() {
  // A phone that slept holds a stream that looks open and is dead.
  document.addEventListener("visibilitychange", () => attempt.abort());
  addEventListener("online", () => attempt.abort());
  for (;;) {
    attempt = new AbortController();
    // A browser has six connections to a host for all its tabs, so a tab that nobody sees or hears gives up its own.
    if (document.hidden && !speaksVerdicts()) await aborted(attempt.signal);
    else await Promise.race([sleep(await listenUntilLost()), aborted(attempt.signal)]);
  }
}

/** Resolves to the time to wait before the next try. */
async function listenUntilLost() {
  const stream = new AbortController();
  attempt.signal.addEventListener("abort", () => stream.abort());
  let watchdog = setTimeout(() => stream.abort(), OPENING_MS);
  try {
    // Not an EventSource, which hides both the status of a refusal and the heartbeat.
    const response = await fetch(urls.events, { signal: stream.signal });
    publish("paired", response.status !== 401);
    if (response.status === 401) {
      publish("offline", "Not paired with the table");
      return UNPAIRED_RETRY_MS;
    }
    if (response.ok) {
      publish("resync");
      for await (const { event, data } of messages(response.body)) {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => stream.abort(), SILENCE_MS);
        if (event) queueMicrotask(() => publish(event, JSON.parse(data))); // a listener's fault is not the stream's
      }
    }
  } catch {
    // Whatever broke the stream, the remedy is to open it again.
  } finally {
    clearTimeout(watchdog);
  }
  if (!attempt.signal.aborted) publish("offline", "No word from the laptop, trying again");
  return RETRY_MS;
}

async function* messages(body) {
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unfinished + decoder.decode(chunk.value, { stream: true })).split("\n\n");
    unfinished = blocks.pop();
    for (const block of blocks) {
      // Split on \n alone: a player's note may hold U+2028, which ends a line for a regular expression.
      const value = (field) => block.split("\n").find((line) => line.startsWith(`${field}: `))?.slice(field.length + 2);
      yield { event: value("event"), data: value("data") };
    }
  }
}

function aborted(signal) {
  return new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener("abort", resolve)));
}
