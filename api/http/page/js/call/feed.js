// One box of a shared tab as one of the table's cameras. Nothing outside the box leaves this page.

import { ask } from "../api.js";
import { Encoder } from "../filming/encoder.js";

/** @import { Box } from "./box.js" */
/** @typedef {"film" | "pause" | "stand_by" | "set_box" | "offline"} Order */

const SEND_EVERY_MS = 60;
const CALL_IN_EVERY_MS = 1000;
const PATIENCE_MS = 4000;

/** Each setting of the box is a new one, so that the laptop looks at it afresh. */
export class Feed {
  #path = `/cameras/phones/call-${crypto.randomUUID()}`;
  #encoder = new Encoder();
  #order = /** @type {Order | null} */ (null);
  #isKnown = false;
  #dueMs = Number.POSITIVE_INFINITY;
  #isOver = false;
  #video;
  #box;
  #sizePx;
  #onOrder;

  /**
   * @param {HTMLVideoElement} video
   * @param {Box} box
   * @param {(order: Order) => void} onOrder
   */
  constructor(video, box, onOrder) {
    const [width, height] = [video.videoWidth, video.videoHeight];
    this.#video = video;
    this.#sizePx = `${width} ${height}`;
    this.#box = { x: box.x * width, y: box.y * height, width: box.width * width, height: box.height * height };
    this.#onOrder = onOrder;
  }

  async start() {
    const { id } = await this.#callIn("awake");
    if (!this.#isOver) await ask("PUT", "/cameras/chosen", { id });
    this.#dueMs = 0;
  }

  stop() {
    this.#isOver = true;
    this.#encoder.close();
    return this.#callIn("stopped").catch(() => {}); // the laptop also notices silence
  }

  /** Thirty times a second. A call that stalls shows one picture again, as a camera would. */
  tick() {
    if (this.#isOver) return;
    if (this.#sizePx !== `${this.#video.videoWidth} ${this.#video.videoHeight}`) this.#obey("set_box");
    const nowMs = performance.now();
    if (this.#order === "film") this.#encoder.add(this.#video, Math.round(1000 * (performance.timeOrigin + nowMs)), this.#box);
    if (nowMs >= this.#dueMs) this.#exchange(nowMs);
  }

  /** @param {number} startedMs */
  async #exchange(startedMs) {
    this.#dueMs = Number.POSITIVE_INFINITY;
    const sending = this.#order === "film" && this.#isKnown;
    if (!sending) this.#encoder.dropUnsent();
    const asked = sending
      ? ask("POST", `${this.#path}/video`, null, { body: this.#encoder.take(), patienceMs: PATIENCE_MS })
      : this.#callIn(this.#order === "set_box" ? "asking" : "awake");
    const orders = await asked.catch(() => ({ order: "offline" }));
    if (this.#isOver) return;
    this.#isKnown = orders.order !== "offline";
    if (orders.slow_down) this.#encoder.slowDown();
    if (orders.needs_key) this.#encoder.askForKey();
    this.#obey(orders.order);
    this.#dueMs = startedMs + (this.#order === "film" || sending ? SEND_EVERY_MS : CALL_IN_EVERY_MS);
  }

  /** @param {Order} order Once the layout has changed, only a new box helps. */
  #obey(order) {
    if (this.#order === order || this.#order === "set_box") return;
    this.#order = order;
    this.#onOrder(order);
  }

  /** @param {string} state */
  #callIn(state) {
    return ask("PUT", this.#path, { name: "Video call", state }, { keepalive: true, patienceMs: PATIENCE_MS });
  }
}
