// Entering a jump by hand. It needs no camera.

import { showAnswer, tablesLatestId } from "./announcing.js";
import { api } from "./api.js";
import { button, openSheet } from "./controls.js";
import { callButtons, creaturesField } from "./corrections.js";
import { element } from "./dom.js";
import { nameField } from "./fields.js";
import { roster, withNames } from "./names.js";

const RECORDED_MEANWHILE = 409;

export function enterByHand() {
  const knownId = tablesLatestId();
  const creatures = creaturesField(null, 1);
  const player = nameField("Who jumped? (optional)", roster.up, { needed: null });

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

  async function call(outcome) {
    const jump = { outcome, player: player.read(), creatures: creatures.read() };
    if (Object.values(jump).includes(undefined)) return;
    if (!jump.player && offered && offered === roster.up) await api.setUp(null); // or the jump would get that name
    await enter(jump, knownId);
  }

  const offered = roster.up;
  const sheet = openSheet("Enter a jump", creatures.element, withNames(player), callButtons(call));
}
