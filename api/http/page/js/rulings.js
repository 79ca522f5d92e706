// The Rulings screen: the desk, and searching the rulings.

import { readTable } from "./cards/read-table.js";
import { rulingItem, rulings } from "./citing.js";
import { on } from "./connection.js";
import { button, report, reportIfAnswered } from "./controls.js";
import { boardView } from "./desk/board-view.js";
import { findCards, profileOf } from "./desk/requests.js";
import { startShowing } from "./desk/shown.js";
import { byId, element } from "./dom.js";
import { counted } from "./words.js";

export function startRulings() {
  const notice = element("p.quiet.fan-notice");
  const read = button("Read the table", readTable, { class: "wide if-naming" });
  byId("desk").classList.add("stack");
  byId("desk").append(element("div", { "data-shown-answer": true }), read, boardView(), notice, element("h2", "Look up a ruling"));
  startShowing();
  byId("search").addEventListener("input", () => search().catch(report));
  byId("search").addEventListener("keydown", (event) => event.key === "Enter" && event.target.blur());
  on("resync", () => search().then(async () => (notice.textContent = (await rulings()).notice)).catch(reportIfAnswered));
}

async function search() {
  const typed = byId("search").value;
  const terms = plain(typed).split(" ").filter(Boolean);
  const { items } = await rulings();
  const byWord = items.filter((ruling) => matches(ruling, terms));
  const found = byWord.length ? byWord : await bearingOnCard(items, terms);
  if (typed !== byId("search").value) return;
  const topics = [...new Set(found.map((ruling) => ruling.topic))];
  byId("found").textContent = found.length ? counted(found.length, "ruling") : "No ruling has those words.";
  byId("rulings-list").replaceChildren(
    ...topics.map((topic) => {
      const listed = found.filter((ruling) => ruling.topic === topic).map((ruling) => rulingItem(ruling, cardsMeant(ruling, terms)));
      return element("section.card", element("h2", topic), element("ul.rulings", listed));
    }),
  );
}

/** The rulings name only a few cards themselves. The laptop knows which of them bear on any other. */
async function bearingOnCard(all, terms) {
  const [card] = await findCards(terms.join(" "));
  if (!card) return [];
  const bearing = (await profileOf(card.name)).rulings;
  return all.filter((ruling) => bearing.includes(ruling.id)).map((ruling) => ({ ...ruling, about: card.name }));
}

/** Every term must start a word of the ruling, or of one of its cards: not half of one name and half of another. */
function matches(ruling, terms) {
  const unmatched = terms.filter((term) => term !== ruling.id.toLowerCase() && !has(wordsOf(ruling), term));
  return !unmatched.length || ruling.cards.some((card) => unmatched.every((term) => has(card, term)));
}

function wordsOf(ruling) {
  return `${ruling.topic} ${ruling.text} ${ruling.house_rule ? "house rule" : ""}`;
}

function has(text, term) {
  // Chinese and Japanese put no spaces between words.
  return /^[a-z0-9]/.test(term) ? ` ${plain(text)}`.includes(` ${term}`) : plain(text).includes(term);
}

function plain(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’‘ʼ`]/gu, "").replace(/[^\p{L}\p{N}]+/gu, " ");
}

function cardsMeant(ruling, terms) {
  return ruling.about ? [ruling.about] : ruling.cards.filter((card) => terms.length && terms.every((term) => has(card, term)));
}
