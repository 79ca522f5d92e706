// Entering a jump by hand. It needs no camera.

import { showAnswer, tablesLatestId } from "./announcing.js";
import { api } from "./api.js";
import { button, field, guarded, openSheet } from "./controls.js";
import { callButtons, creaturesInput } from "./corrections.js";
import { element } from "./dom.js";

const LONGEST_PLAYER = 40;
const RECORDED_MEANWHILE = 409;

export function enterByHand() {
  const knownId = tablesLatestId();
  const creatures = creaturesInput(null, 1);
  const player = element("input", { maxlength: LONGEST_PLAYER, autocomplete: "off" });

  async function enter(jump, after) {
    try {
      showAnswer(await api.enterJump({ ...jump, after }));
      sheet.close();
    } catch (error) {
      if (error.status !== RECORDED_MEANWHILE) throw error;
      const [other] = (await api.verdicts({ limit: 1, sources: ["live"] })).items;
      const same = () => {
        showAnswer(other);
        sheet.close();
      };
      sheet.show(
        element("p", { role: "alert" }, "A jump was recorded while you were entering yours."),
        element("p.notice", other.player && `${other.player}: `, other.summary),
        button("That is the same jump", same, { class: "primary" }),
        button("Mine is another jump", () => enter(jump, other.id)),
      );
    }
  }

  const form = element("div.stack");
  const call = (outcome) =>
    creatures.reportValidity() && enter({ outcome, creatures: creatures.valueAsNumber, player: player.value }, knownId);
  form.append(field("Creatures in the row", creatures), field("Who jumped? (optional)", player), callButtons(guarded(form, call)));
  const sheet = openSheet("Enter a jump", form);
}
