// Lets a test pass the time for which a player would look at the page, without waiting for it.

{
  let skippedMs = 0;
  /** @type {Map<number, { run: () => void, dueMs: number }>} */
  const waiting = new Map();
  const [startTimer, stopTimer] = [setTimeout, clearTimeout];
  const stampOf = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;

  Object.defineProperty(Event.prototype, "timeStamp", {
    get() {
      return stampOf.call(this) + skippedMs;
    },
  });

  window.setTimeout = (action, ms = 0) => {
    const run = () => {
      clearTimeout(id);
      action();
    };
    const id = startTimer(run, ms);
    waiting.set(id, { run, dueMs: performance.now() + ms });
    return id;
  };

  window.clearTimeout = (id) => {
    waiting.delete(id);
    stopTimer(id);
  };

  /** @param {number} ms Timers that are due within it run now. Later ones keep their time, as the server does. */
  window.skip = (ms) => {
    skippedMs += ms;
    for (const [id, { run, dueMs }] of [...waiting]) {
      if (waiting.has(id) && dueMs <= performance.now() + ms) run();
    }
  };
}
