// Whose cards are whose. The table's players each have a side; without them, the sides have no names.

import { recall, remember } from "../memory.js";
import { state } from "../store.js";

/** @typedef {{ key: string, name: string | null, title: string, inSentence: string }} Side */
/** @typedef {{ controller: string, look: { player?: string } }} Held */

export const ME = "me";
export const OPPONENT = "opponent";
export const MOST_SIDES = 6;
const FEWEST_SIDES = 2;
const OF_A_PLAYER = "player:";
const UNNAMED = [ME, OPPONENT, "opponent 2", "opponent 3", "opponent 4", "opponent 5"];

/** @param {string} key */
export const playerIdOf = (key) => (key.startsWith(OF_A_PLAYER) ? key.slice(OF_A_PLAYER.length) : null);

/**
 * A side that holds cards always stays, under its last name if its player has left.
 * @param {Held[]} permanents
 * @returns {Side[]}
 */
export function sidesOf(permanents) {
  const holding = new Set(permanents.map((each) => each.controller));
  const players = state.players.items.filter((each) => !each.away || holding.has(OF_A_PLAYER + each.id));
  const names = new Map(players.map((each) => [OF_A_PLAYER + each.id, each.name]));
  for (const { controller, look } of permanents) {
    if (playerIdOf(controller) && !names.has(controller)) names.set(controller, look.player ?? "Someone");
  }
  const unnamed = new Set(UNNAMED.filter((key) => holding.has(key)));
  const wanted = Math.max(FEWEST_SIDES, recall("side-count") ?? 0);
  for (const key of UNNAMED.slice(names.size ? 1 : 0)) {
    if (names.size + unnamed.size < wanted) unnamed.add(key);
  }
  return [...[...names].map(([key, name]) => named(key, name)), ...UNNAMED.filter((key) => unnamed.has(key)).map(nameless)];
}

/** @param {number | null} count */
export const wantSides = (count) => remember("side-count", count);

/**
 * The label of each side in a question. The rules say "you" of the `asking` side.
 * @param {Side[]} sides
 * @param {string} asking
 */
export function labelsOf(sides, asking) {
  /** @param {Side} side */
  const label = ({ key, name }) => {
    if (key === asking) return ME;
    if (name) return UNNAMED.includes(name.trim().toLowerCase()) ? `${name} (the player)` : name;
    if (key !== ME) return key;
    return asking === OPPONENT ? OPPONENT : "the asker";
  };
  return new Map(sides.map((side) => [side.key, label(side)]));
}

/**
 * @param {string} key
 * @param {string} name
 */
const named = (key, name) => ({ key, name, title: `${name}'s side`, inSentence: `${name}'s side` });

/** @param {string} key */
function nameless(key) {
  if (key === ME) return { key, name: null, title: "Your side", inSentence: "your side" };
  const inSentence = key === OPPONENT ? "the opponent's side" : `${key}'s side`;
  return { key, name: null, title: `O${key.slice(1)}'s side`, inSentence };
}
