// The camera tells two sides of the table apart. Where more players sit there, a side is parted at its widest gap.

/** @typedef {{ outline: number[][], side: number }} Placed */

/** @param {Placed} card */
export const middleOf = ({ outline }) => [0, 1].map((axis) => outline.reduce((sum, at) => sum + at[axis], 0) / outline.length);

/**
 * @template {Placed} Card
 * @param {Card[]} cards
 * @param {number} players
 * @returns {Card[][]} The cards of each seat that has any.
 */
export function bySeat(cards, players) {
  const sides = [0, 1].map((side) => cards.filter((card) => card.side === side)).filter((side) => side.length);
  const partings = sides.map(parting);
  const widest = [...partings].sort((a, b) => b.gap - a.gap).slice(0, players - 2);
  return partings.flatMap((each, side) => (each.gap > 0 && widest.includes(each) ? each.halves : [sides[side]]));
}

/**
 * @template {Placed} Card
 * @param {Card[]} cards
 */
function parting(cards) {
  const [wide, tall] = [0, 1]
    .map((axis) => cards.map((card) => middleOf(card)[axis]))
    .map((all) => Math.max(...all) - Math.min(...all));
  const along = (/** @type {Card} */ card) => middleOf(card)[wide >= tall ? 0 : 1];
  const row = [...cards].sort((a, b) => along(a) - along(b));
  const gaps = row.map((card, index) => (index ? along(card) - along(row[index - 1]) : 0));
  const gap = Math.max(...gaps);
  return { gap, halves: [row.slice(0, gaps.indexOf(gap)), row.slice(gaps.indexOf(gap))] };
}
