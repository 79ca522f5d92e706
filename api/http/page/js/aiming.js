// What a flipped card lies on, and saying afterwards which card it was and what it was aimed at.

import { api, urls } from "./api.js";
import { chooser } from "./choosing.js";
import { button } from "./controls.js";
import { correctMeasurement, openSheetAbout } from "./corrections.js";
import { element } from "./dom.js";
import { gapTo, goesByContact } from "./kinds.js";
import { state } from "./store.js";
import { tappable } from "./tap.js";
import { aimPrompt, CARDS } from "./thrown-cards.js";

/** @import { Contact, Flip, Permanent, Point } from "./types.js" */

const MET = /** @type {Record<string, string>} */ ({
  skidded: ", skidded over",
  moved: ", moved",
  maybe: ", may have been grazed",
});

/** @param {Flip} flip */
export function contacts(flip) {
  if (!goesByContact(flip)) return [];
  const onWay = (/** @type {Contact} */ card) => card.gap_mm > card.uncertainty_mm && MET[card.met ?? ""];
  const cards = [
    ...flip.touched.map((card) => element("li", gapTo(card), onWay(card))),
    ...flip.too_close.map((card) => element("li.close", gapTo(card), onWay(card) || ", too close to call")),
  ];
  const { named, none, one, several } = (!flip.series && CARDS[flip.card].effects) || {};
  const unnamed = flip.touched.length === 1 ? one : several;
  const effect = { missed: none, hit: flip.touched.some((card) => card.name) ? named : unnamed }[flip.outcome];
  return [element("ul.contacts", { "aria-label": "Cards touched" }, cards), effect && element("p", effect)];
}

/** @param {Flip} flip */
export const wantsAim = (flip) => flip.reason === "not_aimed" && !flip.override;

/** @param {Flip} flip */
export function aimingButtons(flip) {
  const { twin, aim: way } = CARDS[flip.card];
  const canAim = (flip.aimed_at || aimPrompt(flip.card, state.table_rules.old_school)) && flip.permanents.length > 0;
  const label = way?.several ? "Aim at creatures" : "Aim at one card";
  return [
    canAim && button(flip.aimed_at ? "Change the aim" : label, () => askForAim(flip)),
    !flip.series && button(`It was ${CARDS[twin].title}`, () => aim(flip, { card: twin })),
  ];
}

/** @type {(flip: Flip, change: { card: string, aimed_at?: number | number[] | null }) => Promise<void>} */
const aim = (flip, change) => correctMeasurement(flip, (/** @type {Flip} */ seen) => api.aim(seen, change));

/** @param {Flip} flip */
export function askForAim(flip) {
  const several = CARDS[flip.card].aim?.several;
  const sheet = openSheetAbout(flip, several ? "Aim at creatures" : "Aim at one card");
  const choose = async (/** @type {number | number[] | null} */ aimed) => {
    await aim(flip, { card: flip.card, aimed_at: aimed });
    sheet.close();
  };
  const tapped = (/** @type {Point} */ point) => {
    const card = cardAt(flip.permanents, point);
    if (!card) throw new Error("No card lies there. Tap one of the permanents.");
    return card;
  };
  const everyCard = (flip.aimed_at || wantsAim(flip)) && button("Count every card", () => choose(null));
  if (!several) {
    const picture = tappable(
      urls.evidence(flip),
      "Tap the card that was aimed at. No other will count.",
      (/** @type {Point} */ point) => choose(tapped(point).number),
    );
    return sheet.show(picture, everyCard);
  }
  const points = flip.permanents.filter((card) => [flip.aimed_at].flat().includes(card.number)).map(middleOf);
  const picture = chooser(urls.evidence(flip), "Tap each creature that was chosen.", {
    several,
    points,
    snap: (point) => middleOf(tapped(point)),
  });
  sheet.show(
    picture.element,
    button("Only these count", () => choose(points.map((point) => tapped(point).number)), { class: "primary" }),
    everyCard,
  );
}

/** @type {(card: Permanent) => Point} */
function middleOf({ outline }) {
  const [x, y] = [0, 1].map((axis) => outline.reduce((sum, corner) => sum + corner[axis], 0) / outline.length);
  return { x, y };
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
