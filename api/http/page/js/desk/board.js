// The board that this phone has built. Its permanents are as a question gives them, each with its `look` as well.

import { recall, remember } from "../memory.js";

export const ME = "me";
export const OPPONENT = "opponent";
export const otherSide = (side) => (side === ME ? OPPONENT : ME);

const MOST_RECENT_CARDS = 6;
const listeners = [];

export const permanents = () => recall("board") ?? [];
export const permanent = (id) => permanents().find((each) => each.id === id);
export const recentCards = () => recall("recent-cards") ?? [];
export const commanders = () => recall("commanders") ?? {};
export const setCommander = (field, colours) => remember("commanders", { ...commanders(), [field]: colours });
export const onChange = (listener) => listeners.push(listener);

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

/** `option` is {label, value}, or undefined to unsay it. */
export function setChosen(id, option) {
  change(id, { chosen: option?.value, look: { ...permanent(id).look, chosen: option?.label } });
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

/** All that has been marked on a permanent, in words. */
export function marksOf(marked) {
  const counters = Object.entries(marked.counters ?? {}).filter(([, count]) => count > 0);
  return [
    marked.tapped && "tapped",
    marked.new && "new",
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
  remember("board", next);
  for (const listener of listeners) listener();
}
