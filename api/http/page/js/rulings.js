// The rulings: searching them, and citing them under an answer.

import { api } from "./api.js";
import { on } from "./connection.js";
import { report, reportIfAnswered } from "./controls.js";
import { byId, element } from "./dom.js";
import { counted } from "./words.js";

let loading = null;

function rulings() {
  loading ??= api.rulings().catch((error) => {
    loading = null;
    throw error;
  });
  return loading;
}

/** A list that fills with the rulings' text, and holds their ids until then. */
export function cited(ids) {
  const list = element("ul.cited", { "aria-label": "Rulings" }, ids.map((id) => item({ id, text: "" })));
  rulings().then(
    (all) => list.replaceChildren(...ids.flatMap((id) => all.filter((each) => each.id === id).map((each) => item(each)))),
    () => {},
  );
  return list;
}

export function startRulings() {
  byId("search").addEventListener("input", () => search().catch(report));
  byId("search").addEventListener("keydown", (event) => event.key === "Enter" && event.target.blur());
  on("resync", () => {
    loading = null; // a restarted server may have another catalogue
    search().catch(reportIfAnswered);
  });
}

async function search() {
  const all = await rulings();
  const terms = plain(byId("search").value).split(" ").filter(Boolean);
  const found = all.filter((ruling) => matches(ruling, terms));
  const topics = [...new Set(found.map((ruling) => ruling.topic))];
  byId("found").textContent = found.length ? counted(found.length, "ruling") : "No ruling has those words.";
  byId("rulings-list").replaceChildren(
    ...topics.map((topic) => {
      const items = found.filter((ruling) => ruling.topic === topic).map((ruling) => item(ruling, terms));
      return element("section.card", element("h2", topic), element("ul.rulings", items));
    }),
  );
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

function item(ruling, terms = []) {
  const named = terms.length ? ruling.cards.filter((card) => terms.every((term) => has(card, term))) : [];
  const text = element("p", ruling.text, ruling.house_rule && element("em", " House rule."));
  return element("li", element("span.ruling-id", ruling.id), text, named.length > 0 && element("p.quiet", named.join(" · ")));
}
