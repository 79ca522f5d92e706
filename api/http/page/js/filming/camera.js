// This phone as one of the table's cameras: it calls in, does as it is told, and says how it stands.

import { ask } from "../api.js";
import { sleep } from "../dom.js";
import { Encoder } from "./encoder.js";
import { Lens } from "./lens.js";
import { callIn, sendVideo } from "./uplink.js";

const SEND_EVERY_MS = 50;
const CALL_IN_EVERY_MS = 1000;
const MOST_ENCODER_FAILURES = 5;

export class Camera {
  #lens;
  #encoder = new Encoder();
  #onChange;
  #stand = { order: "off" };
  #turn = 0; // one more at each start and stop, so that a late answer to an earlier turn is ignored

  /** `onChange` hears `{order, offline, coarse, mayDim, asking, problem}`. The order is the laptop's, or "off". */
  constructor(video, onChange) {
    this.#onChange = onChange;
    this.#lens = new Lens(video, (...frame) => this.#encoder.add(...frame));
    document.addEventListener("visibilitychange", () => {
      if (this.#stand.order === "off") return;
      if (document.hidden) this.#leave("asleep");
      else this.#keepInTouch();
    });
    addEventListener("pagehide", () => this.stop());
  }

  /** The camera is asked for first, so that a refusal leaves the table's present one alone. */
  async start() {
    const turn = ++this.#turn;
    this.#lens.keepScreenOn(); // before any wait: Safari grants it only within 5 s of a tap, and later on the strength of that
    try {
      await this.#lens.open();
      const { id } = await callIn("awake");
      await ask("PUT", "/cameras/chosen", { id });
    } catch (error) {
      return this.stop(error.message);
    }
    if (turn !== this.#turn) return;
    this.#tell({ order: "film" });
    this.#keepInTouch();
  }

  stop(problem) {
    if (this.#stand.order === "off") this.#lens.close();
    else this.#leave("stopped");
    this.#lens.letScreenSleep();
    this.#encoder.failures = 0;
    this.#tell({ order: "off", problem });
  }

  #leave(state) {
    this.#turn++;
    this.#lens.close();
    callIn(state).catch(() => {}); // the laptop also notices silence
  }

  async #keepInTouch() {
    const turn = ++this.#turn;
    let sending = false;
    let mayDim = false;
    let said = null;
    while (turn === this.#turn) {
      const startedMs = performance.now();
      if (!sending) mayDim = !(await this.#lens.keepScreenOn());
      if (!sending) this.#encoder.dropUnsent();
      const asked = sending ? sendVideo(this.#encoder.take()) : callIn((said = this.#lens.state));
      const orders = await asked.catch((error) => ({ failed: error }));
      if (turn !== this.#turn) return;
      if (orders.failed?.status === 401) return this.stop();
      if (!orders.failed) this.#obey(orders).catch((error) => turn === this.#turn && this.stop(error.message));
      const offline = Boolean(orders.failed) && !orders.failed.status;
      this.#tell({ order: orders.order ?? this.#stand.order, offline, coarse: this.#encoder.isCoarse, mayDim, asking: this.#lens.state === "asking" });
      sending = orders.order === "film" && said === "awake" && this.#lens.state === "awake";
      await sleep((sending ? SEND_EVERY_MS : CALL_IN_EVERY_MS) - (performance.now() - startedMs));
    }
  }

  /** Nothing waits for this: after a minute without the camera, iOS holds it back until a player taps Allow. */
  async #obey({ order, needs_key: needsKey, slow_down: slowDown }) {
    if (order !== "film") return this.#lens.close();
    if (this.#encoder.failures >= MOST_ENCODER_FAILURES) throw new Error("This phone could not encode its video. Try another phone or browser.");
    if (slowDown) this.#encoder.slowDown();
    if (needsKey) this.#encoder.askForKey();
    await this.#lens.open();
  }

  #tell(stand) {
    if (JSON.stringify(stand) === JSON.stringify(this.#stand)) return;
    this.#stand = stand;
    this.#onChange(stand);
  }
}
