// Starting a new game.

import { api } from "./api.js";
import { button, onTap, openSheet, toast } from "./controls.js";
import { element } from "./dom.js";
import { state, watch } from "./store.js";

export function startNewGame() {
  let game = 0;
  watch(["game"], () => {
    if (game && state.game.number > game) toast("A new game has begun.");
    game = state.game.number;
  });
  for (const control of document.querySelectorAll("[data-new-game]")) onTap(control, confirm);
}

function confirm() {
  const start = async () => {
    await api.newGame();
    sheet.close();
  };
  const sheet = openSheet(
    "Start a new game?",
    element("p", "This clears the Contortionists and this game's standings. The players, their all-time records and the history stay."),
    element("div.buttons", button("Cancel", () => sheet.close()), button("Start new game", start, { class: "primary" })),
  );
  const asked = state.game.number;
  watch(["game"], () => state.game.number !== asked && sheet.close(), sheet.signal); // or it would end the game just begun
}
