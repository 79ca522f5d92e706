// Mana and cost symbols.

import { element, icon } from "../dom.js";

const SPOKEN = { W: "white", U: "blue", B: "black", R: "red", G: "green", C: "colourless", T: "tap", Q: "untap" };
const IN_BRACES = /\{([^{}]{1,5})\}/;

export function symbol(letters) {
  const face = "TQ".includes(letters) ? icon("undo") : letters;
  return element("span.symbol", { "data-frame": letters, role: "img", "aria-label": SPOKEN[letters] ?? letters }, face);
}

/** The text, with each {T} and the like drawn as a symbol. */
export const withCosts = (text) => text.split(IN_BRACES).map((part, at) => (at % 2 ? symbol(part) : part));

/** Likewise, and each word such as GG too. */
export const withSymbols = (text) => withCosts(text).flatMap((part) => (typeof part === "string" ? part.split(/([ ,;]+)/).flatMap(manaOrWord) : part));

/** With GG as {G}{G}, for text that will stand among players' names, which must not be taken for mana. */
export const inBraces = (text) => text.replace(/(^| )([WUBRGC]+)(?=[ ,;]|$)/g, (_, space, word) => space + word.replace(/./g, "{$&}"));

/** For where nothing can be drawn. */
export const spelledOut = (text) => text.replace(new RegExp(IN_BRACES, "g"), (_, letters) => SPOKEN[letters] ?? letters);

const manaOrWord = (word) => (/^[WUBRGC]+$/.test(word) ? element("span.mana", [...word].map(symbol)) : word);
