// What can be marked on a card of the board.

import { button, field } from "../controls.js";
import { element, redraw } from "../dom.js";
import * as board from "./board.js";
import { menu, stepper, toggle } from "./inputs.js";
import { isContortionist, recordOf, recordOptions } from "./records.js";

/**
 * @typedef {object} Profile
 * @property {string} type_line
 * @property {boolean} attaches
 * @property {boolean} aura
 * @property {boolean} animates
 * @property {boolean} may_stop_being_a_creature
 * @property {{ label: string, value: string }[]} chosen
 * @property {string[]} counters
 */
/** @typedef {{ label: string, value: any } | undefined} Picked */

const USUAL_COUNTER = "+1/+1";
const MOST_FOLDS = 64;
const FIRST_SIZE = { power: 0, toughness: 0 }; // as earthbending and awakening leave it, before its counters

/**
 * @param {string} id
 * @param {Profile} profile Of what it copies, if it is a copy.
 */
export function marks(id, profile) {
  const permanent = board.permanent(id);
  /**
   * @param {string} label
   * @param {string} mark
   */
  const flag = (label, mark) =>
    toggle(label, Boolean(permanent[mark]), (/** @type {boolean} */ on) => board.change(id, { [mark]: on }));
  return [
    element("div.options", flag("Tapped", "tapped"), flag("New this turn", "new"), flag("Given haste", "haste")),
    profile.attaches && host(id, profile),
    chosen(id, profile),
    creature(id, profile),
    isContortionist(permanent) ? contortionist(id) : counters(id, [USUAL_COUNTER, ...profile.counters]),
  ].flat();
}

/**
 * @param {string} id
 * @param {boolean} mayCopy Whether its own text lets it.
 * @param {() => void} pickOriginal
 * @param {() => void} onChange
 */
export function copying(id, mayCopy, pickOriginal, onChange) {
  const original = board.permanent(id).copy_of;
  if (original === undefined) return mayCopy && button("Say what it copies", pickOriginal);
  const unsay = () => {
    board.change(id, { copy_of: undefined });
    onChange();
  };
  const words = element("p", "A copy of ", element("strong", original || "nothing that matters"));
  return element("ul.settled", element("li", words, button("Change", unsay, { "aria-label": "Change what it copies" })));
}

/**
 * @param {string} id
 * @param {Profile} profile
 */
function host(id, { aura }) {
  const { controller, attached_to: current } = board.permanent(id);
  /** @type {{ id: string, controller: string, attached_to?: string }[]} */
  const all = board.permanents();
  const options = all
    .filter((each) => each.id !== id && each.attached_to !== id)
    .map((each) => ({
      label: each.controller === controller ? each.id : `${each.id} (${board.side(each.controller)?.inSentence})`,
      value: each.id,
    }));
  const attach = (/** @type {Picked} */ picked) => board.change(id, { attached_to: picked?.value });
  return field("Attached to", menu(aura ? "Not said" : "Nothing", options, current, attach));
}

/**
 * A creature type or a name is offered only by a question that hangs on it, and must still be open to change.
 * @param {string} id
 * @param {Profile} profile
 */
function chosen(id, profile) {
  const { chosen: current, look } = board.permanent(id);
  const unlisted = current && !profile.chosen.some((each) => each.value === current);
  const options = [...profile.chosen, ...(unlisted ? [{ label: look.chosen, value: current }] : [])];
  const choose = (/** @type {Picked} */ picked) => board.setChosen(id, picked);
  return options.length > 0 && field("Chosen as it entered", menu("Not said", options, current, choose));
}

/**
 * @param {string} id
 * @param {Profile} profile
 */
function creature(id, profile) {
  const isPrinted = /\bCreature\b/.test(profile.type_line);
  if (isPrinted && !profile.may_stop_being_a_creature) return null;
  const options = [
    { label: "No", value: false },
    ...(profile.animates
      ? [{ label: /\bVehicle\b/.test(profile.type_line) ? "Yes, it is crewed" : "Yes, by its own ability", value: true }]
      : []),
    ...(isPrinted ? [] : [{ label: "Yes, by another card", value: FIRST_SIZE }]),
  ];
  const size = element("div.counts");
  const drawSize = () => {
    const animated = () => board.permanent(id)?.animated;
    /** @param {"power" | "toughness"} which */
    const control = (which) =>
      stepper(`Base ${which}`, animated()[which], (/** @type {number} */ count) =>
        board.change(id, { animated: { ...animated(), [which]: count } }),
      );
    redraw(size, typeof animated() === "object" && [control("power"), control("toughness")]);
  };
  const animate = (/** @type {Picked} */ picked) => {
    board.change(id, { animated: picked?.value });
    drawSize();
  };
  const { animated } = board.permanent(id);
  drawSize();
  return [
    field("A creature right now?", menu("Not said", options, typeof animated === "object" ? FIRST_SIZE : animated, animate)),
    size,
  ];
}

/** @param {string} id */
function contortionist(id) {
  const record = () => recordOf(board.permanent(id), board.permanents());
  const byHand = element("div.counts");
  const setFolds = (/** @type {number} */ folds) => board.change(id, { folds });
  const drawByHand = () =>
    redraw(
      byHand,
      !record() && [stepper("Folds", board.permanent(id).folds ?? 0, setFolds, MOST_FOLDS), ...counters(id, [USUAL_COUNTER])],
    );
  const link = (/** @type {Picked} */ picked) => {
    board.changeLook(id, { record: picked?.value });
    drawByHand();
  };
  const options = recordOptions();
  drawByHand();
  return [
    options.length > 1 &&
      field("Which Contortionist?", menu("Not said", options, record()?.id ?? board.permanent(id).look.record, link)),
    byHand,
  ];
}

/**
 * @param {string} id
 * @param {string[]} likelyKinds
 */
function counters(id, likelyKinds) {
  const now = () => board.permanent(id)?.counters ?? {};
  return [...new Set([...likelyKinds, ...Object.keys(now())])].map((kind) =>
    stepper(`${kind} counters`, now()[kind] ?? 0, (/** @type {number} */ count) =>
      board.change(id, { counters: { ...now(), [kind]: count } }),
    ),
  );
}
