// An answer as players read it: the result, its sentence, the steps that led to it, and the rulings in words.

import { element } from "../dom.js";
import { cited } from "../citing.js";
import { counted } from "../words.js";
import { symbol, withSymbols } from "./symbols.js";

const MOST_SYMBOLS_IN_A_ROW = 5;

export function result(answer, leftOut) {
  const tone = answer.legal === false ? "illegal" : answer.open?.length || leftOut.length ? "undecided" : "cleared";
  const figures = figuresOf(answer);
  return element(
    "div.result",
    { "data-outcome": tone },
    figures.length > 0 && element("p.amount", figures),
    element("p.sentence", withSymbols(answer.summary)),
    leftOut.length > 0 && element("p.caveat", `Without ${leftOut.join(" and ")}, which may change this.`),
  );
}

export function steps(answer) {
  const items = (answer.open?.length ? [] : (answer.steps ?? [])).map((step) => element("li", withSymbols(step)));
  return items.length > 0 && element("ol.steps", { "aria-label": "Steps" }, items);
}

export const reasons = (answer) => answer.rulings.length > 0 && cited(answer.rulings);

function figuresOf({ legal, mana, types, counters }) {
  if (legal === false) return ["Not allowed"];
  if (types) return types.map(symbol);
  if (mana) {
    const run = ([type, count]) => (count > MOST_SYMBOLS_IN_A_ROW ? [`${count} ×`, symbol(type)] : Array.from({ length: count }, () => symbol(type)));
    return Object.entries(mana).flatMap(run);
  }
  const counts = counters?.constructor === Object ? Object.values(counters) : [counters];
  if (counts.length > 1) return [`${counts.join(" and ")} counters`];
  const [count] = counts;
  return count > 0 ? [counted(count, "counter")] : [];
}
