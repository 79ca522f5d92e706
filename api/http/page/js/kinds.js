// All that the page knows of each kind of call: its addresses and its words.

import { CARDS } from "./thrown-cards.js";
import { counted, margin } from "./words.js";

/** @import { Call, Contact, Flip, Flipped, Jump, KindName } from "./types.js" */

/**
 * @template [Its=Call]
 * @typedef {object} Kind
 * @property {string} path Where its calls are kept.
 * @property {string} callPath Where the referee is asked to look again.
 * @property {string} thrower
 * @property {string} threw
 * @property {Record<string, string>} outcomes Those that the players may give it.
 * @property {Record<string, string>} settling The two that settle a close call.
 * @property {string} dismissal
 * @property {string} marks What its evidence shows.
 * @property {(call: Its) => [string, string | number][]} figures
 * @property {(call: Its) => (string | null)[]} inBrief Its line in the history.
 */

/** @param {Contact} card */
export const gapTo = ({ number, name, gap_mm: mm, uncertainty_mm: bound }) =>
  `Card ${number}${name ? `, ${name}` : ""}: ${Math.abs(mm)} mm (±${bound}) ${mm > 0 ? "apart" : "overlap"}`;

const seen = (/** @type {boolean | null} */ fact) => ({ true: "yes", false: "no", null: "unseen" })[`${fact}`];

/** @param {Flip} flip Whether what it touches decides it. */
export const goesByContact = (flip) => !flip.override && flip.outcome !== "illegal" && !CARDS[flip.card].goesByFace;

/** @type {{ jump: Kind<Jump>, flip: Kind<Flip> }} */
export const KINDS = {
  jump: {
    path: "/verdicts",
    callPath: "/table/call",
    thrower: "Jumper",
    threw: "jumped",
    outcomes: { cleared: "Cleared", failed: "Failed", illegal: "Illegal" },
    settling: { cleared: "It cleared", failed: "It failed" },
    dismissal: "Not an attempt",
    marks: "the line to beat and the margin",
    figures: (jump) => [
      ["Margin", margin(jump) ?? "unknown"],
      ["Creatures", jump.creatures],
      ["Counters", jump.counters],
    ],
    inBrief: (jump) => [counted(jump.creatures, "creature"), margin(jump)],
  },
  flip: {
    path: "/flips",
    callPath: "/flips/call",
    thrower: "Flipper",
    threw: "flipped",
    outcomes: { hit: "Hit", missed: "Missed", illegal: "Illegal" },
    settling: { hit: "It hit", missed: "It missed" },
    dismissal: "Not a flip",
    marks: "their numbers and the closest call",
    figures({ card, closest, touched, height_mm: height, height_uncertainty_mm: bound, turned_over: turned, face_up: faceUp }) {
      /** @type {[string, string]} */
      const gap = closest
        ? [`${closest.gap_mm < 0 ? "Over" : "Gap to"} card ${closest.number}`, `${Math.abs(closest.gap_mm)} mm`]
        : ["Gap", "unknown"];
      if (CARDS[card].isThrown) return [gap, ["Touched", touched.length], ["Three feet", "unseen"]];
      return [
        CARDS[card].goesByFace ? ["Face up", seen(faceUp)] : gap,
        height === null ? ["Height", "unseen"] : [`Height (±${bound})`, `${height} mm`],
        ["Full turn", seen(turned)],
      ];
    },
    inBrief(flip) {
      if (!goesByContact(flip)) return [];
      return [flip.outcome === "hit" ? counted(flip.touched.length, "card") : flip.closest && gapTo(flip.closest)];
    },
  },
};

const BY_FACE = {
  ...KINDS.flip,
  outcomes: { landed: "Face up", flopped: "Face down", illegal: "Illegal" },
  settling: { landed: "It is face up", flopped: "It is face down" },
  marks: "the flipped one's among them",
};

/** @param {{ kind: KindName, card?: Flipped }} call */
export const kindOf = ({ kind, card }) => /** @type {Kind} */ (card && CARDS[card].goesByFace ? BY_FACE : KINDS[kind]);
