// The phone's own camera, and keeping the screen on, without which the browser stops it.

const WANTED = { facingMode: "environment", width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };
const REMEDIES = {
  NotAllowedError: "This page may not use the camera. Allow it in the browser's settings for this site, and try again.",
  NotFoundError: "This device has no camera.",
};
const BUSY = "The camera would not start. Close any other app that uses it, and try again.";

export class Lens {
  #video;
  #track = null;
  #wakeLock = null;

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

  /** A phone call, or another app, has taken the camera for now. */
  get isInterrupted() {
    return this.isOpen && this.#track.muted;
  }

  async open() {
    if (!this.isOpen) {
      const stream = await navigator.mediaDevices.getUserMedia({ video: WANTED }).catch((error) => {
        throw new Error(REMEDIES[error.name] ?? BUSY);
      });
      this.close();
      [this.#track] = stream.getVideoTracks();
      this.#video.srcObject = stream;
    }
    if (this.#video.paused) this.#video.play().catch(() => {}); // refused only if it was closed meanwhile
  }

  close() {
    this.#track?.stop();
    this.#track = this.#video.srcObject = null;
  }

  /** False if the phone will not, as when it saves power. The browser lets go whenever the page is hidden. */
  async keepScreenOn() {
    if (this.#wakeLock?.released !== false) this.#wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
    return Boolean(this.#wakeLock);
  }

  letScreenSleep() {
    this.#wakeLock?.release();
  }
}
