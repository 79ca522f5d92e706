// Pointing out Devil and the last creature in a picture, for as long as the laptop asks for taps.

import { urls } from "./api.js";
import { button } from "./controls.js";
import { element } from "./dom.js";
import { tappable } from "./tap.js";

const CARDS = {
  devil: { name: "Devil", prompt: "Tap Devil, where it came to rest.", confirm: "This is Devil" },
  last_creature: { name: "Last creature", prompt: "Tap the row's last creature.", confirm: "This is the last creature" },
};

const otherThan = (card) => (card === "devil" ? "last_creature" : "devil");

/** A photo has nothing else to go by, so it needs the tap on Devil whatever else was tapped. */
export function askForTapsOnPhoto(sheet, uploadId, measure) {
  const withDevil = (taps) => {
    if (!taps.devil) throw Object.assign(new Error("Now point at Devil."), { tap: "devil" });
    return measure(taps);
  };
  askForTaps(sheet, urls.photo(uploadId), withDevil, { first: "devil", confirming: true });
}

/**
 * `measure` is given the taps by card, and may fail with the `tap` that it lacks.
 * With `confirming`, a tap is only a marker that can be moved, until a button sends it.
 */
export function askForTaps(sheet, source, measure, { first, why = null, confirming = false, ways = [] }) {
  const taps = {};

  async function send(card, point) {
    try {
      await measure({ ...taps, [card]: point });
    } catch (error) {
      if (!error.tap) throw error;
      taps[card] = point;
      ask(error.tap, error.message);
    }
  }

  function ask(card, notice = null) {
    delete taps[card];
    const other = otherThan(card);
    let marked = null;
    const confirm = button(CARDS[card].confirm, () => send(card, marked), { class: "primary", disabled: true });
    const takeBack = button("Take the tap back", () => ask(marked ? card : other), { disabled: !taps[other] });
    const mark = (point) => {
      marked = point;
      confirm.disabled = takeBack.disabled = false;
    };
    const choose = (next) => {
      if (next === card) return;
      if (marked) taps[card] = marked;
      ask(next);
    };
    const choices = Object.entries(CARDS).map(([each, { name }]) =>
      button(name, () => choose(each), { "aria-pressed": String(each === card) }),
    );
    const earlier = taps[other] && { point: taps[other], name: CARDS[other].name };
    sheet.show(
      notice && element("p.notice", { role: "alert" }, notice),
      element("div.segments", { role: "group", "aria-label": "The card to point at" }, choices),
      tappable(source, CARDS[card].prompt, confirming ? mark : (point) => send(card, point), { earlier }),
      confirming && confirm,
      element("div.buttons", (confirming || earlier) && takeBack, ways),
    );
  }

  ask(first, why);
}
