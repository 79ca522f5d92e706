// The page's words for each card that is flipped or thrown.

/** @import { Flipped } from "./types.js" */

/**
 * @typedef {object} ThrownCard
 * @property {string} title
 * @property {Flipped} twin The one that it is likeliest to have been mistaken for.
 * @property {string} advice While it is awaited.
 * @property {boolean} [isThrown] From three feet: its height and its turn do not matter.
 * @property {boolean} [goesByFace]
 * @property {{ several?: boolean, oldSchool?: boolean, optional?: string, needed: string }} [aim] What a tap is for.
 * @property {{ named?: string, none?: string, one?: string, several?: string }} [effects] By what it touched.
 */

const FROM_ABOVE = "Let it go from a foot up, and leave it where it lands.";
const FROM_AFAR = "Throw it from three feet away, and leave it where it stops.";

/** @type {Record<Flipped, ThrownCard>} */
export const CARDS = {
  orb: {
    title: "Chaos Orb",
    twin: "star",
    advice: FROM_ABOVE,
    aim: { oldSchool: true, optional: "Aiming at one card? Tap it.", needed: "Tap the card that the Orb chooses." },
    effects: {
      named: "Then the Orb is destroyed.",
      none: "The Orb is destroyed all the same.",
      one: "Unless it is a token, it is destroyed. So is the Orb.",
      several: "Each nontoken permanent among them is destroyed, and then the Orb.",
    },
  },
  star: {
    title: "Falling Star",
    twin: "orb",
    advice: FROM_ABOVE,
    aim: { oldSchool: true, several: true, needed: "Tap each creature that the Star chooses." },
    effects: {
      named: "Each creature that it damages is tapped.",
      one: "If it is a creature, it takes 3 damage and is tapped.",
      several: "Each creature among them takes 3 damage, and is tapped.",
    },
  },
  trapeze: { title: "Trapeze Artist", twin: "paratroopers", advice: FROM_ABOVE, goesByFace: true },
  paratroopers: { title: "Orcish Paratroopers", twin: "trapeze", advice: FROM_ABOVE, goesByFace: true },
  dart: { title: "Dart Throw", twin: "mantis", advice: FROM_AFAR, isThrown: true, aim: { needed: "Tap the Attraction." } },
  mantis: {
    title: "Slaying Mantis",
    twin: "dart",
    advice: FROM_AFAR,
    isThrown: true,
    effects: {
      one: "If it is an opponent's creature, the Mantis fights it.",
      several: "It fights each opponent's creature among them.",
    },
  },
};

/** @type {(card: Flipped, isOldSchool: boolean) => string | undefined} None where this table does not aim that card. */
export function aimPrompt(card, isOldSchool) {
  const { aim } = CARDS[card];
  return aim?.oldSchool && !isOldSchool ? aim.optional : aim?.needed;
}
