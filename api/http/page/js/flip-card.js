// What a verdict's card says and offers when it is a flip's.

import { api, urls } from "./api.js";
import { button, openSheet, settling } from "./controls.js";
import { callButtons, correct, makeCall, showToTable, undoOverride } from "./corrections.js";
import { element, figure, icon } from "./dom.js";
import { textField } from "./fields.js";
import { tappable } from "./tap.js";
import * as words from "./words.js";

const LONGEST_NOTE = 500;
const THE_AIM = { of: (it) => [it.card, it.aimed_at], told: (it) => it.measured_summary };
const EFFECTS = {
  orb: { hit: "Each nontoken permanent among them is destroyed, and then the Orb.", missed: "The Orb is destroyed all the same." },
  star: { hit: "Each creature among them takes 3 damage, and is tapped." },
};

export const FLIP_CALLS = { hit: "Hit", missed: "Missed", illegal: "Illegal" };

const aim = (flip, card, number) => correct(flip, THE_AIM, (seen) => api.aimFlip(seen, card, number));

function announcement(flip) {
  const undecided = flip.outcome === "undecided";
  const call = (outcome, label) => button(label, () => makeCall(flip, { outcome }), { class: flip.leaning === outcome && "primary" });
  const undoable = flip.override && (flip.earlier_override || !flip.entered || flip.outcome === "no_attempt");
  const small = (symbol, label, action) => settling(button([icon(symbol), label], () => action(flip), { class: "chip" }));
  const contact = (state) => (card) =>
    element("li", { "data-contact": state }, element("strong", `Card ${card.number}:`), ` ${words.gap(card)}`, state === "close" && ", too close to call");
  const measured = !flip.override && flip.outcome !== "illegal";
  const contacts = measured ? [...flip.touched.map(contact("touched")), ...flip.too_close.map(contact("close"))] : [];
  const effect = measured && EFFECTS[flip.card][flip.outcome];
  return [
    element("p.sentence", flip.summary),
    contacts.length > 0 && element("ul.contacts", { "aria-label": "Cards touched" }, contacts),
    effect && element("p", flip.touched.length === 1 ? forOneCard(flip) : effect),
    undecided && element("p", words.leaning(flip)),
    flip.override?.note && element("p.shame", `“${flip.override.note}”`),
    flip.override && !flip.entered && element("p.quiet", `The camera said: ${flip.measured_summary}`),
    element("ul.tags", words.tags(flip).map((tag) => element("li", tag))),
    undecided && element("div.buttons", call("hit", "It hit"), call("missed", "It missed")),
    element(
      "div.chips",
      undoable && small("undo", "Undo", undoOverride),
      flip.upload_id && !flip.shown_at && small("players", "Show to the table", showToTable),
    ),
  ];
}

const forOneCard = ({ card }) =>
  card === "orb" ? "Unless it is a token, it is destroyed. So is the Orb." : "If it is a creature, it takes 3 damage and is tapped.";

function figures({ closest, height_mm: height, height_uncertainty_mm: bound, turned_over: turned }) {
  return [
    figure(closest?.gap_mm < 0 ? "Overlap" : "Gap", closest ? `${Math.abs(closest.gap_mm)} mm` : "unknown"),
    figure(height === null ? "Height" : `Height (±${bound})`, height === null ? "unseen" : `${height} mm`),
    figure("Full turn", turned === null ? "unseen" : turned ? "yes" : "no"),
  ];
}

function actions(flip) {
  const other = flip.card === "orb" ? "star" : "orb";
  return element(
    "div.buttons.pairs",
    button("Change the call", () => changeCall(flip)),
    flip.card === "orb" && flip.permanents.length > 0 && button(flip.aimed_at ? "Change the aim" : "Aim at one card", () => askForAim(flip)),
    button(`It was ${words.FLIPPED[other]}`, () => aim(flip, other, null)),
    flip.outcome !== "no_attempt" && button("Not a flip", () => makeCall(flip, { outcome: "no_attempt" })),
    flip.shown_at && button("Show to the table again", () => showToTable(flip)),
  );
}

function changeCall(flip) {
  const note = textField("Note (optional)", flip.override?.note ?? null, LONGEST_NOTE);
  const call = async (outcome) => {
    const text = note.read();
    if (text === undefined) return;
    try {
      await makeCall(flip, { outcome, note: text });
      sheet.close();
    } catch (error) {
      if (!error.current) throw error;
      flip = error.current;
      throw new Error(`${error.message} Choose again to replace that.`);
    }
  };
  const sheet = openSheet("Change the call", note.element, callButtons(call, FLIP_CALLS));
}

function askForAim(flip) {
  const choose = async (number) => {
    await aim(flip, "orb", number);
    sheet.close();
  };
  const tapped = (point) => {
    const card = cardAt(flip.permanents, point);
    if (!card) throw new Error("No card lies there. Tap one of the permanents.");
    return choose(card.number);
  };
  const sheet = openSheet(
    "Aim at one card",
    tappable(urls.evidence(flip), "Tap the card that was aimed at. No other will count.", tapped),
    flip.aimed_at && button("Count every card", () => choose(null)),
  );
}

/** Of the cards under a point, the one whose middle is nearest. */
function cardAt(permanents, { x, y }) {
  const side = ([ax, ay], [bx, by]) => Math.sign((bx - ax) * (y - ay) - (by - ay) * (x - ax));
  const isUnder = ({ outline }) => new Set(outline.map((corner, index) => side(outline.at(index - 1), corner))).size === 1;
  const away = ({ outline }) => outline.reduce((sum, corner) => sum + (corner[0] - x) ** 2 + (corner[1] - y) ** 2, 0);
  return permanents.filter(isUnder).sort((a, b) => away(a) - away(b))[0];
}

export const FLIP_PARTS = { who: "Flipper", announcement, figures, actions };
