// The board that this phone has built. Its permanents are as a question gives them, each with its `look` as well.

import { on, publish } from "../connection.js";
import { recall, remember } from "../memory.js";
import { nameOf, watch } from "../store.js";
import { counted } from "../words.js";
import { isInDoubt, recordOf } from "./records.js";
import { ME, OPPONENT, playerIdOf, sidesOf, wantSides } from "./sides.js";

const MOST_RECENT_CARDS = 6;
const COMMANDER_KEYS = { [ME]: "commander_colours", [OPPONENT]: "opponent_commander_colours" }; // as phones have them stored
const tell = () => publish("board");

addEventListener("storage", tell); // another tab has changed it
watch(["players", "contortionists"], tell);

export const permanents = () => recall("board") ?? [];
export const permanent = (id) => permanents().find((each) => each.id === id);
export const recentCards = () => recall("recent-cards") ?? [];
export const sides = () => sidesOf(permanents());
export const side = (key) => sides().find((each) => each.key === key);
const commanders = () => recall("commanders") ?? {};
export const commanderOf = (side) => commanders()[COMMANDER_KEYS[side] ?? side];
export const setCommander = (side, colours) => remember("commanders", { ...commanders(), [COMMANDER_KEYS[side] ?? side]: colours });
export const onChange = (listener, until) => on("board", listener, until);

export function addSide() {
  wantSides(sides().length + 1);
  tell();
}

/** Returns its undo. */
export function giveSide(from, to) {
  const moved = permanents().filter((each) => each.controller === from).map((each) => each.id);
  const move = (controller) => keep(permanents().map((each) => (moved.includes(each.id) ? { ...each, controller } : each)));
  if (!commanderOf(to)) setCommander(to, commanderOf(from));
  wantSides(null);
  move(to);
  return () => move(from);
}

export function add(profile, controller) {
  const look = { type_line: profile.type_line, colours: profile.colours };
  const added = { id: freeId(profile.name), card: profile.name, controller, look };
  const earlier = recentCards().filter((name) => name !== profile.name);
  remember("recent-cards", [profile.name, ...earlier].slice(0, MOST_RECENT_CARDS));
  keep([...permanents(), added]);
  return added;
}

export function change(id, fields) {
  keep(permanents().map((each) => (each.id === id ? { ...each, ...fields } : each)));
}

export const changeLook = (id, fields) => change(id, { look: { ...permanent(id)?.look, ...fields } });

/** `option` is {label, value}, or undefined to unsay it. */
export function setChosen(id, option) {
  change(id, { chosen: option?.value, look: { ...permanent(id)?.look, chosen: option?.label } });
}

/** Returns its undo, which keeps whatever was added meanwhile. */
export function remove(ids) {
  const before = permanents();
  keep(without(before, ids));
  return () => {
    const restored = before.filter((each) => ids.includes(each.id) && !permanent(each.id));
    const hosts = new Map(before.map((each) => [each.id, each.attached_to]));
    const back = (each) => (ids.includes(hosts.get(each.id)) ? { ...each, attached_to: hosts.get(each.id) } : each);
    keep([...permanents(), ...restored].map(back));
  };
}

/** Returns its undo. */
export function clear() {
  const before = commanders();
  const restore = remove(permanents().map((each) => each.id));
  remember("commanders", {});
  wantSides(null);
  tell();
  return () => {
    remember("commanders", before);
    restore();
  };
}

/** What was attached to a card that goes is attached to nothing. */
export function without(among, ids) {
  return among
    .filter((each) => !ids.includes(each.id))
    .map((each) => (ids.includes(each.attached_to) ? { ...each, attached_to: undefined } : each));
}

/** With the folds and counters that the table has on record for it, if any. */
export function asOnRecord(permanent) {
  const record = recordOf(permanent, permanents());
  return record ? { ...permanent, folds: record.folds, counters: { ...permanent.counters, "+1/+1": record.counters } } : permanent;
}

/** All that has been marked on a permanent, in words. */
export function marksOf(permanent) {
  const marked = asOnRecord(permanent);
  const { animated, copy_of: original } = marked;
  const counters = Object.entries(marked.counters ?? {}).filter(([, count]) => count > 0);
  return [
    original !== undefined && `copy of ${original || "nothing that matters"}`,
    animated !== undefined && (animated.power === undefined ? (animated ? "a creature" : "no creature") : `a ${animated.power}/${animated.toughness} creature`),
    isInDoubt(marked, permanents()) ? "folds not said" : marked.folds > 0 && counted(marked.folds, "fold"),
    marked.tapped && "tapped",
    marked.new && "new",
    marked.haste && "haste",
    marked.attached_to && `on ${marked.attached_to}`,
    marked.chosen && `${marked.look.chosen} chosen`,
    ...counters.map(([kind, count]) => `${count} × ${kind}`),
  ].filter(Boolean);
}

/** An id is what a player would call the card, since answers and refusals may quote it. */
function freeId(name) {
  let id = name;
  for (let copy = 2; permanent(id); copy++) id = `${name} ${copy}`;
  return id;
}

function keep(next) {
  const named = (each) => ({ ...each, look: { ...each.look, player: nameOf(playerIdOf(each.controller)) ?? each.look.player } });
  remember("board", next.map(named));
  tell();
}
