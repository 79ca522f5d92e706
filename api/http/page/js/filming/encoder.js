// Pictures in, H.264 out. It holds what has not been sent yet, and gets coarser when that piles up.

const CODEC = { codec: "avc1.42e028", avc: { format: "annexb" }, latencyMode: "realtime" }; // no frame waits for a later one
const QUALITIES = [
  { bitrate: 4_000_000, framerate: 30 },
  { bitrate: 2_000_000, framerate: 30 },
  { bitrate: 1_000_000, framerate: 15 },
];
const LONG_SIDE_PX = 1280;
const KEY_EVERY_US = 2_000_000;
const MOST_UNSENT_US = 1_500_000;
const MOST_UNENCODED_FRAMES = 4;
const BETTER_AGAIN_MS = 20_000;
const HEADER_BYTES = 13;
const WRAP_US = 2 ** 32; // iOS 16's encoder gives a time back in 32 bits, so it starts again every 72 minutes

export async function canEncode() {
  if (!window.VideoEncoder || !navigator.mediaDevices || !HTMLVideoElement.prototype.requestVideoFrameCallback) return false;
  return (await VideoEncoder.isConfigSupported({ ...CODEC, ...QUALITIES[0], width: 1280, height: 720 })).supported;
}

export class Encoder {
  failures = 0; // since it last gave a frame
  #canvas = document.createElement("canvas");
  #encoder = null;
  #setting = "";
  #quality = 0;
  #qualitySetMs = 0;
  #unsent = [];
  #latestUs = 0;
  #latestKeyUs = 0;
  #broken = false; // frames were dropped, so none is of use until a key frame

  get isCoarse() {
    return this.#quality > 0;
  }

  /** With `box`, only those pixels are taken. */
  add(video, timeUs, box = { x: 0, y: 0, width: video.videoWidth, height: video.videoHeight }) {
    if (this.isCoarse && performance.now() - this.#qualitySetMs > BETTER_AGAIN_MS) this.#setQuality(this.#quality - 1);
    const tooSoon = timeUs - this.#latestUs < 0.6e6 / QUALITIES[this.#quality].framerate;
    if (tooSoon || !video.videoWidth || this.#encoder?.encodeQueueSize >= MOST_UNENCODED_FRAMES) return;
    this.#configureFor(box);
    // Through a canvas, because a frame taken straight from the camera may lie on its side.
    this.#canvas.getContext("2d", { alpha: false }).drawImage(video, box.x, box.y, box.width, box.height, 0, 0, this.#canvas.width, this.#canvas.height);
    const frame = new VideoFrame(this.#canvas, { timestamp: timeUs });
    const keyFrame = timeUs - this.#latestKeyUs >= KEY_EVERY_US;
    this.#encoder.encode(frame, { keyFrame });
    frame.close();
    this.#latestUs = timeUs;
    if (keyFrame) this.#latestKeyUs = timeUs;
  }

  /** All that is unsent, in the form that the server reads. */
  take() {
    const chunks = this.#unsent.splice(0);
    const body = new Uint8Array(chunks.reduce((bytes, { chunk }) => bytes + HEADER_BYTES + chunk.byteLength, 0));
    const header = new DataView(body.buffer);
    let at = 0;
    for (const { chunk, timeUs } of chunks) {
      header.setUint32(at, chunk.byteLength);
      header.setUint8(at + 4, chunk.type === "key");
      header.setBigUint64(at + 5, BigInt(timeUs));
      chunk.copyTo(body.subarray(at + HEADER_BYTES));
      at += HEADER_BYTES + chunk.byteLength;
    }
    return body;
  }

  close() {
    if (this.#encoder?.state === "configured") this.#encoder.close();
  }

  askForKey() {
    this.#latestKeyUs = 0;
  }

  dropUnsent() {
    this.#unsent = [];
    this.#broken = true;
    this.askForKey();
  }

  slowDown() {
    this.#setQuality(Math.min(this.#quality + 1, QUALITIES.length - 1));
  }

  #setQuality(quality) {
    this.#quality = quality;
    this.#qualitySetMs = performance.now();
  }

  #configureFor(box) {
    const scale = Math.min(1, LONG_SIDE_PX / Math.max(box.width, box.height));
    const [width, height] = [box.width, box.height].map((px) => 2 * Math.round((px * scale) / 2));
    const config = { ...CODEC, ...QUALITIES[this.#quality], width, height };
    const running = this.#encoder?.state === "configured"; // a browser closes one that fails, or lies idle
    if (running && JSON.stringify(config) === this.#setting) return;
    this.close();
    Object.assign(this.#canvas, { width, height });
    this.#encoder = new VideoEncoder({ output: (chunk) => this.#keep(chunk), error: () => this.failures++ });
    this.#encoder.configure(config);
    this.#setting = JSON.stringify(config);
    this.askForKey();
  }

  #keep(chunk) {
    this.failures = 0;
    const timeUs = chunk.timestamp + WRAP_US * Math.round((this.#latestUs - chunk.timestamp) / WRAP_US);
    if (timeUs - this.#unsent[0]?.timeUs > MOST_UNSENT_US) {
      this.dropUnsent();
      this.slowDown();
    }
    this.#broken &&= chunk.type !== "key";
    if (!this.#broken) this.#unsent.push({ chunk, timeUs });
  }
}
