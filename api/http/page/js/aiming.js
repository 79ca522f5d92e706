// What a flipped card lies on, and saying afterwards which card it was and what it was aimed at.

import { api, urls } from "./api.js";
import { button } from "./controls.js";
import { correctMeasurement, openSheetAbout } from "./corrections.js";
import { element } from "./dom.js";
import { gapTo, goesByContact } from "./kinds.js";
import { tappable } from "./tap.js";
import { FLIPPED } from "./words.js";

/** @import { Flip, Permanent, Point } from "./types.js" */

const EFFECTS = {
  orb: {
    named: "Then the Orb is destroyed.",
    none: "The Orb is destroyed all the same.",
    one: "Unless it is a token, it is destroyed. So is the Orb.",
    several: "Each nontoken permanent among them is destroyed, and then the Orb.",
  },
  star: {
    named: "Each creature that it damages is tapped.",
    none: null,
    one: "If it is a creature, it takes 3 damage and is tapped.",
    several: "Each creature among them takes 3 damage, and is tapped.",
  },
};

/** @param {Flip} flip */
export function contacts(flip) {
  if (!goesByContact(flip)) return [];
  const cards = [
    ...flip.touched.map((card) => element("li", gapTo(card))),
    ...flip.too_close.map((card) => element("li.close", gapTo(card), ", too close to call")),
  ];
  const { named, none, one, several } = EFFECTS[flip.card];
  const unnamed = flip.touched.length === 1 ? one : several;
  const effect = { missed: none, hit: flip.touched.some((card) => card.name) ? named : unnamed }[flip.outcome];
  return [element("ul.contacts", { "aria-label": "Cards touched" }, cards), effect && element("p", effect)];
}

/** @param {Flip} flip */
export function aimingButtons(flip) {
  const other = flip.card === "orb" ? "star" : "orb";
  const canAim = flip.card === "orb" && flip.permanents.length > 0;
  return [
    canAim && button(flip.aimed_at ? "Change the aim" : "Aim at one card", () => askForAim(flip)),
    button(`It was ${FLIPPED[other]}`, () => aim(flip, { card: other })),
  ];
}

/** @type {(flip: Flip, change: { card: string, aimed_at?: number | null }) => Promise<void>} */
const aim = (flip, change) => correctMeasurement(flip, (/** @type {Flip} */ seen) => api.aim(seen, change));

/** @param {Flip} flip */
function askForAim(flip) {
  const sheet = openSheetAbout(flip, "Aim at one card");
  const choose = async (/** @type {number | null} */ number) => {
    await aim(flip, { card: "orb", aimed_at: number });
    sheet.close();
  };
  const tapped = (/** @type {Point} */ point) => {
    const card = cardAt(flip.permanents, point);
    if (!card) throw new Error("No card lies there. Tap one of the permanents.");
    return choose(card.number);
  };
  sheet.show(
    tappable(urls.evidence(flip), "Tap the card that was aimed at. No other will count.", tapped),
    flip.aimed_at && button("Count every card", () => choose(null)),
  );
}

/** @type {(permanents: Permanent[], point: Point) => Permanent | undefined} Of several, the one whose middle is nearest. */
function cardAt(permanents, { x, y }) {
  /** @type {(from: number[], to: number[]) => number} */
  const side = ([ax, ay], [bx, by]) => Math.sign((bx - ax) * (y - ay) - (by - ay) * (x - ax));
  const isUnder = (/** @type {Permanent} */ { outline }) =>
    new Set(outline.map((corner, index) => side(corner, outline[(index + 1) % outline.length]))).size === 1;
  const away = (/** @type {Permanent} */ { outline }) =>
    outline.reduce((sum, at) => sum + (at[0] - x) ** 2 + (at[1] - y) ** 2, 0);
  return permanents.filter(isUnder).sort((a, b) => away(a) - away(b))[0];
}
