// Mana and cost symbols.

import { element } from "../dom.js";

const SPOKEN = { W: "white", U: "blue", B: "black", R: "red", G: "green", C: "colourless", T: "tap", Q: "untap" };

export const symbol = (letters) => element("span.symbol", { "data-frame": letters, role: "img", "aria-label": SPOKEN[letters] ?? letters }, letters);

/** The text, with each {T} and the like, and each word such as GG, drawn as symbols. */
export function withSymbols(text) {
  return text.split(/\{([^{}]{1,5})\}/).flatMap((part, at) => (at % 2 ? symbol(part) : part.split(/([ ,;]+)/).flatMap(manaOrWord)));
}

const manaOrWord = (word) => (/^[WUBRGC]+$/.test(word) ? element("span.mana", [...word].map(symbol)) : word);
