// The decks at the table: adding one from a pasted list, switching it off, and removing it.

import { ask, request } from "../api.js";
import { button, field, onTap, openSheet, report } from "../controls.js";
import { byId, element, icon, redraw } from "../dom.js";
import { form, textField } from "../fields.js";
import { recall, remember } from "../memory.js";
import { state, watch } from "../store.js";
import { counted, sentence } from "../words.js";
import { readLiveCard, startLiveTaps } from "./card-look.js";

/** @import { Deck } from "../types.js" */
/** @typedef {{ line: number, why: string }} Unread */

const LONGEST_TITLE = 40;
const DECLINED = "decks-declined";

export function startDecks() {
  onTap(byId("show-decks"), () => openDecks());
  watch(["decks"], drawOffer);
  startLiveTaps();
}

/** Until there is something to name cards by, this offer is all that shows of it. */
function drawOffer() {
  const canName = state.decks.has_pictures || state.decks.items.length > 0;
  const decline = () => {
    remember(DECLINED, true);
    drawOffer();
  };
  const offer = [
    element("p.quiet", "With your decklist, the referee can name the cards."),
    button("Add a deck", addDeck),
    button(icon("close"), decline, { class: "bare", "aria-label": "No decks, thanks" }),
  ];
  document.documentElement.toggleAttribute("data-naming", canName);
  byId("naming").hidden = !canName && Boolean(recall(DECLINED));
  redraw(byId("naming"), canName ? [button("Read a card", readLiveCard), button("Decks", () => openDecks())] : offer);
}

/** @param {Unread[]} unread Of the list that this phone has just sent. */
async function openDecks(unread = []) {
  const list = element("div.stack");
  const lines = unread.map(({ line, why }) => element("li", `Line ${line}: ${why}`));
  const skipped = element(
    "div.notice.stack",
    { role: "alert" },
    element("h3", "These lines were left out"),
    element("ul", lines),
  );
  const sheet = openSheet("Decks", unread.length > 0 && skipped, list, button("Add a deck", addDeck, { class: "primary" }));
  const none = element("p.quiet", "No deck yet. You can also tap a card in the live view, and type its name.");
  watch(["decks"], () => redraw(list, state.decks.items.length ? state.decks.items.map(deckRow) : none), sheet.signal);
  await request("GET", "/decks"); // one may have been fetched at the laptop's command line
}

/** @param {Deck} deck */
function deckRow(deck) {
  const path = `/decks/${encodeURIComponent(deck.id)}`;
  const toggle = element("input", { type: "checkbox", role: "switch", checked: deck.on, "aria-label": deck.title });
  toggle.addEventListener("change", () =>
    ask("PATCH", path, { on: !deck.on }).catch((error) => {
      toggle.checked = deck.on;
      report(error);
    }),
  );
  return element(
    "div.deck",
    element("label.switch", element("span", element("strong", deck.title), element("span.quiet", standing(deck))), toggle),
    deck.state === "fetching" && element("progress", { value: deck.progress, "aria-label": "Fetching the scans" }),
    element(
      "div.chips",
      deck.state === "unfinished" && button("Go on fetching", () => ask("POST", `${path}/fetch`), { class: "chip" }),
      button("Remove", () => confirmRemoval(deck, path), { class: "chip", "aria-label": `Remove ${deck.title}` }),
    ),
  );
}

/** @param {Deck} deck */
function standing(deck) {
  if (deck.state === "fetching") return "Fetching the scans";
  const missing = deck.not_found ? ` Scryfall has none of ${counted(deck.not_found, "card")}.` : "";
  const broken =
    deck.state === "unfinished" ? ` ${sentence(`the fetch broke off${deck.problem ? `: ${deck.problem}` : ""}`)}` : "";
  return `${counted(deck.scans, "picture")}.${missing}${broken}`;
}

/** @type {(deck: Deck, path: string) => void} */
function confirmRemoval(deck, path) {
  const remove = async () => {
    await request("DELETE", path);
    await openDecks();
  };
  openSheet(
    "Remove this deck?",
    element("p", `${deck.title} and its pictures are deleted from the laptop. To keep them, switch it off instead.`),
    element(
      "div.buttons",
      button("Keep it", () => openDecks()),
      button("Remove it", remove, { class: "danger" }),
    ),
  );
}

function addDeck() {
  const list = element("textarea", { rows: 7, autocapitalize: "off", autocorrect: "off", spellcheck: "false" });
  const title = textField("A title, which the other players see", "", LONGEST_TITLE);
  const send = async () => {
    const typed = title.read();
    if (typed !== undefined) await openDecks((await ask("POST", "/decks", { decklist: list.value, title: typed })).unread);
  };
  const terms = `The laptop sends the cards' names to Scryfall, and fetches their scans. Without a printing it takes each art,
    but only the newest ${state.decks.most_arts} of a basic land or a token. No other phone sees the list.`;
  openSheet(
    "Add a deck",
    form(
      send,
      field("Paste the decklist", list),
      title.element,
      element("p.quiet", terms),
      element("button.primary", "Fetch the scans"),
    ),
  );
}
