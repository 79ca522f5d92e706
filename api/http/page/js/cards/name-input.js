// Typing a card's name. The matches come from the whole catalogue, so they tell nothing of the decks.

import { button } from "../controls.js";
import { cardSearch } from "../desk/card-search.js";
import { element } from "../dom.js";

/** @param {(name: string) => unknown} onName A home-made token's is taken as it is typed. */
export function nameInput(onName) {
  const { input, results } = cardSearch(() => onName);
  const asTyped = button("Use it as typed", () => input.value.trim() && onName(input.value.trim()), { hidden: true });
  input.addEventListener("input", () => {
    asTyped.hidden = !input.value.trim();
  });
  return element("div.stack", input, results, asTyped);
}
