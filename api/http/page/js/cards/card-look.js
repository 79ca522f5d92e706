// Tapping a card to read it, in the live view or in evidence, and telling the referee its name.

import { ask, urls } from "../api.js";
import { countFoldsAt } from "../contortionists.js";
import { button, guarded, openSheet } from "../controls.js";
import { byId, element } from "../dom.js";
import { onFrozenView, pointOf, tappable } from "../tap.js";
import { nameInput } from "./name-input.js";

/** @import { Point, SeenCard, Sheet } from "../types.js" */
/** @typedef {{ at: number[], view?: string, call?: string }} Where */

const TITLE = "Read a card";
const INSTRUCTION = "Tap a card that lies face up.";

export function startLiveTaps() {
  const view = byId("live-view");
  const read = guarded(view, (/** @type {Point} */ point) => readFrozenView(point));
  // A tap on the view as a strip only enlarges it.
  view.addEventListener("click", (tap) => !view.closest(".strip") && read(pointOf(tap)));
}

export const readLiveCard = () => readFrozenView(null);

/** @param {{ id: string }} call Or a question. */
export function readCardIn(call) {
  const sheet = openSheet(TITLE);
  const askForTap = () => sheet.show(tappable(urls.evidence(call), INSTRUCTION, tapped));
  /** @type {(point: Point) => Promise<void>} */
  const tapped = ({ x, y }) => look(sheet, { at: [x, y], call: call.id }, askForTap);
  askForTap();
}

/** @type {(sheet: Sheet, jpeg: string, alt: string) => HTMLElement} It lasts as long as the sheet. */
export function pictureOf(sheet, jpeg, alt) {
  const bytes = Uint8Array.from(atob(jpeg), (letter) => letter.charCodeAt(0));
  const src = URL.createObjectURL(new Blob([bytes], { type: "image/jpeg" }));
  sheet.signal.addEventListener("abort", () => URL.revokeObjectURL(src));
  return element("img.card-picture", { src, alt });
}

/** @param {Point | null} point What was tapped may be a folded token. */
const countButton = (point) => button("Count its folds", () => countFoldsAt(point));

/** @param {Point | null} first */
function readFrozenView(first) {
  const sheet = openSheet(TITLE);
  /** @type {any} */
  const given = { tapped: first };
  return onFrozenView(sheet, (/** @type {string} */ source, /** @type {Function} */ send) => {
    /** @type {(point: Point) => Promise<void>} */
    const tapped = ({ x, y }) => send((/** @type {string} */ view) => look(sheet, { at: [x, y], view }, readLiveCard));
    sheet.show(tappable(source, INSTRUCTION, tapped, given), countButton(first));
    given.tapped = null;
  });
}

/** @type {(sheet: Sheet, where: Where, another: () => unknown) => Promise<void>} */
async function look(sheet, where, another) {
  const teach = async (/** @type {string | null} */ name) => draw(await ask("POST", "/names/teach", { ...where, name }));

  /** @param {SeenCard} card */
  function askForName(card) {
    const canTell = !card.is_covered || where.call;
    const lasting = card.is_covered ? "Type its name, and this call will use it." : "Type its name, and it is known from now on.";
    return canTell
      ? [element("p.quiet", lasting), nameInput(teach)]
      : [element("p.quiet", "Part of it is covered. Lay it clear, and tap it again.")];
  }

  /** @type {(card: SeenCard, isDisputed?: boolean) => void} */
  function draw(card, isDisputed = false) {
    const isSettled = card.name && !isDisputed;
    const picture = pictureOf(sheet, card.jpeg, card.name ?? "The card, as the camera sees it");
    picture.classList.toggle("small", !isSettled);
    sheet.show(
      element(
        "div",
        { role: "status" },
        element("h3.card-name", card.name ?? "The referee is not sure of this card"),
        element("p.quiet", card.type_line),
      ),
      picture,
      ...(isSettled ? [] : askForName(card)),
      element(
        "div.buttons",
        isSettled && button("Wrong name", () => draw(card, true)),
        isDisputed && where.call && button("Take the name off", () => teach(null)),
        button("Another card", another),
        !where.call && countButton({ x: where.at[0], y: where.at[1] }),
      ),
    );
  }

  draw(await ask("POST", "/names/look", where));
}
