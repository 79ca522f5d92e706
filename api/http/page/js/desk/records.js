// A Contortionist on the board is one that the table has on record, and has the folds that it has there.

import { state } from "../store.js";
import { playerIdOf } from "./sides.js";

/** @import { Token } from "../types.js" */
/** @typedef {{ id: string, card: string, controller: string, look: { record?: string | false } }} Standing */

/** @param {Standing} permanent */
export const isContortionist = (permanent) => permanent.card === "Contortionist";

/**
 * Those that it may be: the one that a player picked, or else any of its player's that no other card is.
 * @param {Standing} permanent
 * @param {Standing[]} board
 * @returns {Token[]}
 */
function candidates(permanent, board) {
  if (!isContortionist(permanent) || permanent.look.record === false) return [];
  const picked = state.contortionists.items.filter((each) => each.id === permanent.look.record);
  if (picked.length) return picked;
  const player = playerIdOf(permanent.controller);
  const free = state.contortionists.items.filter((token) => !board.some((each) => each.look.record === token.id));
  return free.filter((token) => !player || !token.owner_id || token.owner_id === player);
}

/**
 * Its record, if there is no doubt which that is.
 * @param {Standing} permanent
 * @param {Standing[]} board
 */
export function recordOf(permanent, board) {
  const [record, another] = candidates(permanent, board);
  const contested = board.some((each) => each.id !== permanent.id && candidates(each, board).includes(record));
  return another || contested ? undefined : record;
}

/**
 * @param {Standing} permanent
 * @param {Standing[]} board
 */
export const isInDoubt = (permanent, board) => candidates(permanent, board).length > 0 && !recordOf(permanent, board);

/** For a player to pick from. */
export const recordOptions = () => [
  ...state.contortionists.items.map(({ id, owner, size }) => ({ label: `${owner}'s ${size}`, value: id })),
  { label: "One that is not on record", value: false },
];
