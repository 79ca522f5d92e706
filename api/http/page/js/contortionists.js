// The table's record of its Contortionists.

import { api } from "./api.js";
import { on } from "./connection.js";
import { button, field, guarded, numberInput, onTap, openSheet } from "./controls.js";
import { byId, element, redraw } from "./dom.js";
import { countFolds, size } from "./folds.js";
import { recall, remember } from "./memory.js";
import { cited } from "./rulings.js";
import { pointOf } from "./tap.js";
import { counted } from "./words.js";

const MATERIALS = { printed: "The printed token", card: "A Magic card", other: "A die or other marker" };
const LONGEST_NAME = 40;
const MOST_COUNTERS = 1000;

let tokens = [];

export function startContortionists() {
  on("contortionists", ({ items }) => {
    tokens = items;
    redraw(byId("tokens"), tokens.length ? tokens.map(card) : element("p.card.empty.quiet", "None is on the table."));
  });
  onTap(byId("add-token"), () => edit(null));
  onTap(byId("sacrifice"), sacrifice);
  onTap(byId("count-folds"), () => countFolds(foldable(tokens)));
  byId("live-view").addEventListener("click", (event) => countFolds(foldable(tokens), pointOf(event)));
}

/** Numbered where a player has several, so that each can be told apart. */
function nameOf(token) {
  const theirs = tokens.filter((each) => each.owner === token.owner);
  return theirs.length > 1 ? `${token.owner} ${theirs.indexOf(token) + 1}` : token.owner;
}

function foldable(among) {
  return among.filter((token) => token.can_fold).map((token) => ({ id: token.id, name: nameOf(token) }));
}

function card(token) {
  const name = nameOf(token);
  const act = (label, action, attributes) => button(label, action, { "aria-label": `${label}: ${name}`, ...attributes });
  const facts = [counted(token.folds, "fold"), token.counters > 0 && counted(token.counters, "counter")];
  return element(
    "article.token.card",
    { "aria-label": `Contortionist: ${name}` },
    element(
      "header",
      element("div", element("h2", name), element("p", facts.filter(Boolean).join(", ")), element("p.quiet", MATERIALS[token.made_of])),
      size(token.size),
    ),
    token.camera_folds !== null && element(
      "div.notice.stack",
      element("p", `The camera counts ${counted(token.camera_folds, "fold")}, and the record says ${token.folds}.`),
      element(
        "div.buttons",
        act(`Accept ${token.camera_folds}`, () => api.acceptReading(token.id), { class: "primary" }),
        act(`Keep ${token.folds}`, () => api.dismissReading(token.id)),
      ),
    ),
    element(
      "div.buttons",
      act("Fold", () => api.fold(token.id), { class: "primary", disabled: !token.can_fold }),
      act("Undo", () => api.undoFold(token.id), { disabled: !token.can_undo }),
      act("Count", () => countFolds(foldable([token])), { disabled: !token.can_fold }),
      act("Edit", () => edit(token)),
    ),
  );
}

function edit(token) {
  const owner = element("input", { required: true, maxlength: LONGEST_NAME, value: token?.owner ?? recall("name") ?? "" });
  const options = Object.entries(MATERIALS).map(([value, label]) =>
    element("option", { value, selected: value === token?.made_of }, label),
  );
  const material = element("select", options);
  const counters = numberInput(token?.counters ?? 0, MOST_COUNTERS);
  const remove = async () => {
    await api.removeToken(token.id);
    sheet.close();
  };
  const save = async () => {
    const fields = { owner: owner.value.trim(), made_of: material.value };
    if (token) await api.editToken(token.id, { ...fields, counters: counters.valueAsNumber });
    else await api.addToken(fields).then(() => remember("name", fields.owner));
    sheet.close();
  };
  const form = element(
    "form.stack",
    field("Whose is it?", owner),
    field("What is it made of?", material),
    token && field("+1/+1 counters", counters),
    element("div.buttons", token && button("Remove", remove, { class: "danger" }), element("button.primary", token ? "Save" : "Add")),
  );
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("submit", guarded(form, save));
  const sheet = openSheet(token ? "Edit the token" : "Add a token", form);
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
    tokens.map((token) => choose(`${nameOf(token)}: ${counted(token.folds, "fold")}`, token.id)),
    choose("I have no Contortionist", null),
  );
}
