// The phone's own camera, and keeping the screen on, without which the browser stops it.

const WANTED = { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };
const REMEDIES = {
  NotAllowedError: "This page may not use the camera. Allow it in the browser's settings for this site, and try again.",
  NotFoundError: "This device has no camera.",
};
const BUSY = "The camera would not start. Close any other app that uses it, and try again.";
const SLOWEST_START_MS = 1500; // any longer, and the browser must be asking for leave

export class Lens {
  #video;
  #track = null;
  #opening = null; // `done` and `sinceMs`, until the browser answers
  #wanted = false;
  #wakeLock = null; // a promise of it

  /** `onFrame(video, timeUs)` hears of each picture, timed from 1970 so that a reload keeps them in order. */
  constructor(video, onFrame) {
    this.#video = video;
    const pass = (nowMs, { captureTime = nowMs }) => {
      video.requestVideoFrameCallback(pass);
      if (this.isOpen) onFrame(video, Math.round(1000 * (performance.timeOrigin + captureTime)));
    };
    video.requestVideoFrameCallback(pass);
  }

  get isOpen() {
    return this.#track?.readyState === "live";
  }

  /** As the laptop knows it. It is asleep when a phone call, or another app, has taken the camera for now. */
  get state() {
    if (this.#opening && performance.now() - this.#opening.sinceMs > SLOWEST_START_MS) return "asking";
    return this.isOpen && this.#track.muted ? "asleep" : "awake";
  }

  async open() {
    this.#wanted = true;
    if (!this.isOpen) {
      this.#opening ??= { done: this.#ask().finally(() => (this.#opening = null)), sinceMs: performance.now() };
      await this.#opening.done;
    }
    if (this.isOpen && this.#video.paused) this.#video.play().catch(() => {}); // refused only if it was closed meanwhile
  }

  async #ask() {
    const stream = await navigator.mediaDevices.getUserMedia({ video: WANTED }).catch((error) => {
      throw new Error(REMEDIES[error.name] ?? BUSY);
    });
    [this.#track] = stream.getVideoTracks();
    this.#video.srcObject = stream;
    if (!this.#wanted) this.close();
  }

  close() {
    this.#wanted = false;
    this.#track?.stop();
    this.#track = this.#video.srcObject = null;
  }

  /** False if the phone will not, as when it saves power. The browser lets go whenever the page is hidden. */
  async keepScreenOn() {
    if (!this.#wakeLock || (await this.#wakeLock)?.released !== false) this.#wakeLock = navigator.wakeLock?.request("screen").catch(() => null);
    return Boolean(await this.#wakeLock);
  }

  letScreenSleep() {
    this.#wakeLock?.then((lock) => lock?.release());
    this.#wakeLock = null;
  }
}
