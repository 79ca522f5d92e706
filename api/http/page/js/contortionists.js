// The table's record of its Contortionists.

import { api } from "./api.js";
import { asSeen } from "./conflicts.js";
import { on } from "./connection.js";
import { button, field, onTap, openSheet } from "./controls.js";
import { byId, element, redraw } from "./dom.js";
import { countField, form } from "./fields.js";
import { changeFolds, countFolds, resumeCounting, size } from "./folds.js";
import { askAboutFolds, followingLine } from "./following.js";
import { recall, remember } from "./memory.js";
import { playerField } from "./names.js";
import { cited } from "./citing.js";
import { nameOf as playerName, state, watch } from "./store.js";
import { counted } from "./words.js";

const MATERIALS = { printed: "The printed token", card: "A Magic card", other: "A die or other marker" };
const MOST_COUNTERS = 9999;

const tokens = () => state.contortionists.items;

export function startContortionists() {
  watch(["contortionists"], (isNews) => {
    const { items, last_removed: removed } = state.contortionists;
    redraw(byId("tokens"), items.length ? items.map(card) : element("p.card.empty.quiet", "None is on the table."));
    redraw(byId("removed-token"), removed && removal(removed));
    askAboutFolds(items, nameOf, isNews);
  });
  on("contortionists", () => resumeCounting(foldable(tokens())));
  onTap(byId("add-token"), () => edit(null));
  onTap(byId("sacrifice"), sacrifice);
  onTap(byId("count-folds"), () => countFolds(foldable(tokens())));
}

export const countFoldsAt = (point) => countFolds(foldable(tokens()), point);

/** Numbered where a player has several, so that each can be told apart. */
function nameOf(token) {
  const theirs = tokens().filter((each) => each.owner === token.owner);
  return theirs.length > 1 ? `${token.owner} ${theirs.indexOf(token) + 1}` : token.owner;
}

function foldable(among) {
  return among.filter((token) => token.can_fold).map((token) => ({ id: token.id, name: nameOf(token) }));
}

const facts = (token) => [counted(token.folds, "fold"), token.counters > 0 && counted(token.counters, "counter")].filter(Boolean).join(", ");

function removal(token) {
  const words = element("p.quiet", `${token.owner}'s ${token.size} was removed.`);
  return element("div.removal", words, button("Put it back", () => api.restoreToken(token.id), { class: "chip" }));
}

function card(token) {
  const name = nameOf(token);
  const act = (label, action, attributes) => button(label, action, { "aria-label": `${label}: ${name}`, ...attributes });
  return element(
    "article.token.card",
    { "aria-label": `Contortionist: ${name}` },
    element(
      "header",
      element("div", element("h2", name), element("p", facts(token)), element("p.quiet", MATERIALS[token.made_of])),
      size(token.size),
    ),
    token.camera_folds !== null && !token.folded_to && element(
      "div.notice.stack",
      element("p", `The camera counts ${counted(token.camera_folds, "fold")}, and the record says ${token.folds}.`),
      element(
        "div.buttons",
        act(`Accept ${token.camera_folds}`, () => changeFolds(token, api.acceptReading), { class: "primary" }),
        act(`Keep ${token.folds}`, () => changeFolds(token, api.dismissReading)),
      ),
    ),
    element(
      "div.buttons",
      act("Fold", () => changeFolds(token, api.fold), { class: "primary", disabled: !token.can_fold }),
      act("Undo", () => changeFolds(token, api.undoFold), { disabled: !token.can_undo }),
      act("Count", () => countFolds(foldable([token])), { disabled: !token.can_fold }),
      act("Edit", () => edit(token)),
    ),
    token.can_fold && followingLine(token, name),
  );
}

function edit(token) {
  const sheet = openSheet(token ? "Edit the token" : "Add a token");
  const owner = playerField("Whose is it?", "owner", token?.owner ?? playerName(recall("owner-id")) ?? recall("name"), sheet.signal);
  const options = Object.entries(MATERIALS).map(([value, label]) =>
    element("option", { value, selected: value === token?.made_of }, label),
  );
  const material = element("select", options);
  const counters = countField("+1/+1 counters", token?.counters ?? 0, 0, MOST_COUNTERS);
  const setters = { owner: owner.set, made_of: (value) => (material.value = value), counters: counters.set };

  /** After a conflict the sheet keeps what was typed, and shows the other phone's work in the other fields. */
  async function change(basis, send, typed = {}) {
    try {
      await asSeen(token, basis, send);
    } catch (error) {
      if (error.code !== "stale") throw error;
      token = error.current;
      for (const [name, set] of Object.entries(setters)) if (!(name in typed || `${name}_id` in typed)) set(token[name]);
      const now = `${token.owner}'s, ${MATERIALS[token.made_of].toLowerCase()}, with ${facts(token)}`;
      throw new Error(`Someone changed this token first. It is now ${now}. Tap again to go ahead.`);
    }
    sheet.close();
  }

  async function save() {
    const whose = owner.read();
    const fields = { ...whose, made_of: material.value, ...(token && { counters: counters.read() }) };
    if (!whose || Object.values(fields).includes(undefined)) return;
    if (token) {
      const typed = Object.fromEntries(Object.entries(fields).filter(([name, value]) => value !== token[name]));
      return change((it) => Object.keys(typed).map((name) => it[name]), (seen) => api.editToken(seen, typed), typed);
    }
    const added = await api.addToken(fields);
    remember("owner-id", added.owner_id);
    remember("name", added.owner_id ? null : added.owner);
    sheet.close();
  }

  const remove = button("Remove", () => change((it) => it, api.removeToken), { class: "danger" });
  sheet.show(
    form(
      save,
      owner.element,
      field("What is it made of?", material),
      token && counters.element,
      element("div.buttons", token && remove, element("button.primary", token ? "Save" : "Add")),
    ),
  );
}

function sacrifice() {
  const choose = (label, tokenId) =>
    button(label, async () => {
      const result = await api.sacrifice(tokenId);
      sheet.show(size(`Draw ${result.draw}`), element("p", { role: "status" }, result.summary), cited(result.rulings));
    });
  const sheet = openSheet(
    "Sacrifice Octo Opus",
    element("p", "Pick one of your own Contortionists. Its folds add to the draw."),
    tokens().map((token) => choose(`${nameOf(token)}: ${counted(token.folds, "fold")}`, token.id)),
    choose("I have no Contortionist", null),
  );
}
