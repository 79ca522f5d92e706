// The score of a flip-off or of practice, as every screen shows it.

import { element, figure, redraw } from "./dom.js";
import { state, watch } from "./store.js";

/** @import { Series, Side } from "./types.js" */

const SVG = "http://www.w3.org/2000/svg";
const SIGNS = /** @type {Record<string, string>} */ ({ hit: "✓", undecided: "?" });
const ROUNDS_SHOWN = 8;
const LEAST_REACH_MM = 110;

/** @param {HTMLElement} holder */
export function showScoreIn(holder) {
  watch(["series"], () => redraw(holder, state.series.series && score(state.series.series)));
}

/** @param {Series} series */
export const score = (series) => element("div.score", series.kind === "flip_off" ? flipOff(series) : practice(series));

/** @param {Series} series */
export function headline({ sides, up, winner }) {
  if (winner !== null) return `${sides[winner].player} wins the flip-off`;
  const unsettled = sides.some((side) => side.settled < side.flips.length);
  return `Flip-off: ${unsettled ? "settle the flip marked ?" : `${sides[up].player} to flip`}`;
}

/** @param {Series} series */
function flipOff(series) {
  const rounds = Math.max(...series.sides.map((side) => side.flips.length));
  const mark = (/** @type {Side["flips"][0]} */ { outcome }) =>
    element("li", { "data-outcome": outcome, "aria-label": outcome }, SIGNS[outcome] ?? "✕");
  const row = (/** @type {Side} */ { player, flips, hits }) =>
    element(
      "div.side",
      element("bdi", player),
      element("ol", flips.slice(Math.max(rounds - ROUNDS_SHOWN, 0)).map(mark)),
      element("strong", { "aria-label": `${hits} hits` }, String(hits)),
    );
  return [element("h2", headline(series)), ...series.sides.map(row)];
}

/** @param {Series} series */
function practice({ sides: [side], target_mm: target }) {
  const rate = side.settled ? `${Math.round((100 * side.hits) / side.settled)}%` : "–";
  return [
    element("h2", side.player ? `Practice: ${side.player}` : "Practice"),
    element(
      "dl.tally",
      figure(`${side.hits} of ${side.settled} hit`, rate),
      figure("Streak", side.streak),
      figure("Best", side.best_streak),
    ),
    target.length > 0 && plot(side.flips, target),
  ];
}

/** @type {(flips: Side["flips"], target: number[][]) => Element} Each dot is the Orb's middle, and the latest is largest. */
function plot(flips, target) {
  /** @type {(tag: string, attributes: Record<string, string | number>) => Element} */
  const shape = (tag, attributes) => {
    const made = document.createElementNS(SVG, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    return made;
  };
  const landed = flips.flatMap(({ outcome, at_mm: at }) => (at ? [{ outcome, at }] : []));
  const reach = Math.max(LEAST_REACH_MM, ...landed.flatMap(({ at }) => at.map((mm) => 1.1 * Math.abs(mm))));
  const viewBox = [-reach, -reach, 2 * reach, 2 * reach].join(" ");
  const picture = shape("svg", {
    viewBox,
    class: "landings",
    role: "img",
    "aria-label": "Where the flips landed round the card",
  });
  const dots = landed.map(({ outcome, at: [cx, cy] }, index) =>
    shape("circle", { cx, cy, r: reach / (index === landed.length - 1 ? 13 : 24), "data-outcome": outcome }),
  );
  picture.append(shape("polygon", { points: target.join(" ") }), ...dots);
  return picture;
}
