// Finding a card by a few letters of its name.

import { button, report } from "../controls.js";
import { element } from "../dom.js";
import { findCards } from "./requests.js";

const LONGEST_NAME = 200;

/**
 * Enter takes the best match. The box is emptied at once, so that the next name can be typed while this one is found.
 * @param {() => (name: string) => unknown} taker Called at the tap or the Enter, for what will take that name.
 * @param {() => HTMLElement[]} [whileEmpty]
 */
export function cardSearch(taker, whileEmpty = () => []) {
  const input = /** @type {HTMLInputElement} */ (
    element("input", {
      type: "search",
      "aria-label": "A card's name",
      placeholder: "A few letters of a name",
      maxlength: LONGEST_NAME,
      autocomplete: "off",
      autocorrect: "off",
      autocapitalize: "off",
      spellcheck: "false",
      enterkeyhint: "go",
    })
  );
  const results = element("div.matches");
  const missed = element("p.mistake", { role: "alert" });
  /** @type {string[]} */
  const unfound = [];
  /** @type {Promise<unknown>} */
  let entered = Promise.resolve();

  async function search() {
    const typed = input.value;
    if (!typed.trim()) results.replaceChildren(...whileEmpty());
    const cards = await findCards(typed); // even for no letters, so that the laptop is ready for the first
    if (typed !== input.value || !typed.trim()) return;
    results.replaceChildren(...(cards.length ? cards.map(row) : [element("p.quiet", "No card has a name like that.")]));
  }

  function startAfresh() {
    input.value = "";
    results.replaceChildren(...whileEmpty());
  }

  /** @param {{ name: string, type_line: string }} card */
  function row({ name, type_line: typeLine }) {
    const take = () => {
      startAfresh();
      return taker()(name);
    };
    return button(element("span", element("strong", name), element("small", typeLine)), take, { "aria-label": name });
  }

  /**
   * What was not taken stays on show, since the player may be looking at the keyboard.
   * @param {string} typed
   */
  function noteMissed(typed) {
    unfound.push(`“${typed}”`);
    missed.textContent = `No card was taken for ${unfound.join(", ")}.`;
  }

  function enter() {
    const [typed, take] = [input.value.trim(), taker()];
    if (!typed) return;
    startAfresh();
    entered = entered
      .then(() => findCards(typed))
      .then(([best]) => (best ? take(best.name) : noteMissed(typed)))
      .catch((error) => {
        noteMissed(typed);
        report(error);
      });
  }

  input.addEventListener("input", () => search().catch(report));
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && enter());
  search().catch(report);
  return { input, results: element("div", missed, results) };
}
