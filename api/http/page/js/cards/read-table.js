// Filling the rules desk's board from the camera. Cards without a name are asked for, since each may change an answer.

import { ask } from "../api.js";
import { button, field, openSheet, report, toast } from "../controls.js";
import * as board from "../desk/board.js";
import { profileOf } from "../desk/requests.js";
import { element } from "../dom.js";
import { onFrozenView } from "../tap.js";
import { counted } from "../words.js";
import { pictureOf } from "./card-look.js";
import { nameInput } from "./name-input.js";
import { bySeat, middleOf } from "./seats.js";

/** @import { SeenCard, Sheet } from "../types.js" */
/** @typedef {SeenCard & { outline: number[][], side: number, tapped: boolean }} BoardCard */

const SEAT_LETTERS = ["A", "B", "C", "D"];

export function readTable() {
  const sheet = openSheet("Read the table", element("p", { role: "status" }, "Reading the cards"));
  return onFrozenView(sheet, (/** @type {string} */ source, /** @type {Function} */ send) =>
    new Reading(sheet, source, send).read().catch(report),
  );
}

class Reading {
  /** @type {BoardCard[]} */
  #cards = [];
  #hidden = 0;
  /** @type {BoardCard[][]} */
  #seats = [];
  /** @type {string[]} For each seat, the side of the board that it fills. */
  #owners = SEAT_LETTERS.map((_, seat) => (board.sides()[seat] ?? board.sides()[0]).key);
  #otherWay = false;
  /** @type {Map<string, string>} Like `#leftOut`, by the cards' outlines, which last from one reading to the next. */
  #typed = new Map();
  #leftOut = new Set();
  #sheet;
  #source;
  #send;

  /**
   * @param {Sheet} sheet
   * @param {string} source The frozen view.
   * @param {Function} send
   */
  constructor(sheet, source, send) {
    this.#sheet = sheet;
    this.#source = source;
    this.#send = send;
  }

  async read() {
    const { cards, hidden } = await this.#post("/names/table", { other_way: this.#otherWay });
    this.#cards = cards.map((/** @type {BoardCard} */ card) => ({
      ...card,
      name: this.#typed.get(String(card.outline)) ?? card.name,
    }));
    this.#hidden = hidden;
    this.#seats = bySeat(this.#cards, board.sides().length);
    this.#draw();
  }

  /** @type {(path: string, body: object) => Promise<any>} */
  #post(path, body) {
    return this.#send((/** @type {string} */ view) => ask("POST", path, { ...body, view }));
  }

  /** @param {BoardCard} card */
  #isIn(card) {
    return !this.#leftOut.has(String(card.outline));
  }

  #draw() {
    const unnamed = this.#cards.filter((card) => !card.name && this.#isIn(card));
    const swap = () => {
      this.#otherWay = !this.#otherWay;
      return this.read();
    };
    const filling = unnamed.length ? `Fill the board without ${counted(unnamed.length, "card")}` : "Fill the board";
    this.#sheet.show(
      element(
        "div.tappable.read",
        element("img", { src: this.#source, alt: "The table" }),
        this.#cards.map((card) => this.#marker(card)),
      ),
      this.#hidden > 0 &&
        element("p.notice", `Something hides ${counted(this.#hidden, "card")}. Clear the view, and read the table again.`),
      unnamed.length > 0 && this.#question(unnamed),
      ...this.#seats.map((cards, seat) => this.#seat(cards, seat)),
      element(
        "p.quiet",
        "Tap a card to leave it out, as for a graveyard. Counters are not read, nor cards that are mostly covered or cut off.",
      ),
      button("Tapped and untapped are swapped", swap),
      button(filling, () => this.#fill(), { class: !unnamed.length && "primary" }),
    );
  }

  /** @param {BoardCard} card */
  #seatOf(card) {
    return this.#seats.findIndex((cards) => cards.includes(card));
  }

  /** @param {BoardCard} card */
  #marker(card) {
    const [x, y] = middleOf(card);
    const marker = element(
      "span.marker",
      { "data-side": card.name ? card.side : "unnamed" },
      card.name ? SEAT_LETTERS[this.#seatOf(card)] : "?",
    );
    Object.assign(marker.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    return this.#isIn(card) && marker;
  }

  /** @param {BoardCard[]} unnamed One at a time, since a name that is taught may settle the others. */
  #question([card, ...others]) {
    const name = async (/** @type {string} */ typed) => {
      if (!card.is_covered) await this.#post("/names/teach", { at: middleOf(card), name: typed });
      this.#typed.set(String(card.outline), typed);
      await this.read();
    };
    return element(
      "section.notice.stack",
      element("h3", `${counted(others.length + 1, "card")} could not be named`),
      element("p", "A missing card can change an answer. Which is this?"),
      element(
        "div.unnamed",
        pictureOf(this.#sheet, card.jpeg, "A card without a name"),
        button("Leave it out", () => this.#toggle(card)),
      ),
      nameInput(name),
    );
  }

  /** @type {(cards: BoardCard[], seat: number) => HTMLElement} */
  #seat(cards, seat) {
    const chip = (/** @type {BoardCard} */ card) =>
      button(`${card.name}${card.tapped ? ", tapped" : ""}`, () => this.#toggle(card), {
        class: "chip",
        "aria-pressed": String(this.#isIn(card)),
      });
    const options = board
      .sides()
      .map(({ key, title }) => element("option", { value: key, selected: key === this.#owners[seat] }, title));
    const owner = element("select", options);
    owner.addEventListener("change", () => {
      const before = this.#owners[seat];
      const trades = board.sides().length === 2;
      this.#owners = this.#owners.map((key, each) => (each === seat ? owner.value : trades ? before : key));
      this.#draw();
    });
    const named = cards.filter((card) => card.name);
    return element(
      "div.stack.read",
      field(`The cards marked ${SEAT_LETTERS[seat]} are`, owner),
      element("div.chips", named.map(chip)),
    );
  }

  /** @param {BoardCard} card */
  #toggle(card) {
    if (!this.#leftOut.delete(String(card.outline))) this.#leftOut.add(String(card.outline));
    this.#draw();
  }

  async #fill() {
    const cards = this.#cards.filter((card) => card.name && this.#isIn(card));
    const profiles = await Promise.all(cards.map(profileIfKnown));
    const restore = board.remove(board.permanents().map((/** @type {{ id: string }} */ each) => each.id));
    /** @type {string[]} */
    const added = [];
    const passedOver = new Set();
    for (const [index, card] of cards.entries()) {
      const profile = profiles[index];
      if (!profile || (profile.type_line && !profile.permanent)) {
        passedOver.add(card.name);
        continue;
      }
      const { id } = board.add(profile, this.#owners[this.#seatOf(card)]);
      if (card.tapped) board.change(id, { tapped: true });
      added.push(id);
    }
    const undo = () => {
      board.remove(added);
      restore();
    };
    const rest = passedOver.size ? ` Left off, as no known permanent: ${[...passedOver].join("; ")}.` : "";
    this.#sheet.close();
    toast(`Read ${counted(added.length, "card")} onto the board.${rest}`, { label: "Undo", run: undo });
  }
}

/** @param {BoardCard} card Null for a name that the catalogue lacks. A token may share its name with a card. */
function profileIfKnown({ name, type_line: typeLine }) {
  const isToken = typeLine?.startsWith("Token") && !/token\)?$/i.test(String(name));
  return profileOf(isToken ? `${name} token` : name).catch((error) => {
    if (error.status !== 422) throw error;
    return null;
  });
}
