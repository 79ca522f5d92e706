// The rulings in words, for wherever an answer or a verdict cites them.

import { ask } from "./api.js";
import { on } from "./connection.js";
import { withCosts } from "./desk/symbols.js";
import { element } from "./dom.js";

let loading = null;
on("resync", () => (loading = null)); // a restarted server may have another catalogue

export function rulings() {
  loading ??= ask("GET", "/rulings").catch((error) => {
    loading = null;
    throw error;
  });
  return loading;
}

/** A list that fills with the rulings in words, as soon as the laptop can be reached. An id alone says nothing. */
export function cited(ids) {
  const list = element("ul.cited", { "aria-label": "Rulings" });
  const fill = ({ items }) => list.replaceChildren(...ids.flatMap((id) => items.filter((each) => each.id === id).map((each) => rulingItem(each))));
  rulings().then(fill, () => {
    const retried = new AbortController();
    on("resync", () => rulings().then(fill).then(() => retried.abort(), () => {}), retried.signal);
  });
  return list;
}

export function rulingItem(ruling, cards = []) {
  const text = element("p", withCosts(ruling.text), ruling.house_rule && element("em", " House rule."));
  return element("li", element("span.ruling-id", ruling.id), text, cards.length > 0 && element("p.quiet", cards.join(" · ")));
}
