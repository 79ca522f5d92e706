// Entering a call by hand, which needs no camera, and asking whether a throw is one that has its record.

import { showAnswer } from "./announcing.js";
import { api, urls } from "./api.js";
import { button, closeSheet, guarded, openSheet } from "./controls.js";
import { callButtons, creaturesField, openSheetAbout } from "./corrections.js";
import { element } from "./dom.js";
import { KINDS } from "./kinds.js";
import { knownByNow } from "./latest-call.js";
import { playerField } from "./names.js";
import { nameOf, state } from "./store.js";
import { CARDS } from "./thrown-cards.js";

export function enterByHand(kind, { card, player_id: pickedId } = {}) {
  const [wasKnown, latestId] = [knownByNow(), state.latest_call.call?.id ?? ""];
  const upId = kind === "jump" ? state.players.up_id : null;
  const sheet = openSheet(card ? `Enter a flip of ${CARDS[card].title}` : "Enter a jump");
  const creatures = kind === "jump" && creaturesField(null, 1);
  const player = playerField(`Who ${KINDS[kind].threw}? (optional)`, "player", nameOf(pickedId ?? upId), sheet.signal, { needed: null });

  async function enter(entry, after) {
    try {
      showAnswer(await api.enter(kind, { ...entry, after }));
      closeSheet();
    } catch (error) {
      if (error.code !== "newer_call") throw error;
      const other = error.current;
      if (wasKnown(other)) return enter(entry, other.id); // an older call had been shown to the table since
      askIfSame(other, `A ${kind} was recorded while you were entering yours.`, (same) => {
        if (!same) return enter(entry, other.id);
        closeSheet();
        showAnswer(other);
      });
    }
  }

  async function call(outcome) {
    const [who, count] = [player.read(), creatures ? creatures.read() : null];
    if (!who || count === undefined) return;
    if (who.player === null && upId && upId === state.players.up_id) await api.setUp(null); // or the jump would get that name
    await enter({ outcome, card, ...who, creatures: count ?? undefined }, latestId);
  }

  sheet.show(creatures && creatures.element, player.element, callButtons({ kind, card }, call));
}

export function askIfSame(other, why, onAnswer) {
  const buttons = element("div.buttons");
  const answer = guarded(buttons, onAnswer);
  buttons.append(button(`The same ${other.kind}`, () => answer(true)), button(`Another ${other.kind}`, () => answer(false)));
  const picture = element("img.small", { src: urls.evidence(other), alt: `The ${other.kind} that has its record` });
  openSheetAbout(other, "The same one, or another?").show(picture, element("p", { role: "alert" }, why), buttons);
}
