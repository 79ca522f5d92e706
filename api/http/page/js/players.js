// The players: who jumps next, and everyone's record.

import { api } from "./api.js";
import { button, onTap, openSheet } from "./controls.js";
import { byId, element, figure, icon, redraw } from "./dom.js";
import { form, nameField } from "./fields.js";
import { showCallsOf } from "./history.js";
import { drawNames } from "./names.js";
import { standings } from "./standings.js";
import { nameOf, state, watch } from "./store.js";
import { counted, margin } from "./words.js";

let span = "this_game";

export function startPlayers() {
  watch(["players"], draw);
  for (const choice of byId("span").children) {
    onTap(choice, () => {
      span = choice.value;
      draw();
    });
  }
  const name = nameField("Add a player", null, { after: element("button.primary", "Add") });
  const add = async () => {
    const typed = name.read();
    if (!typed) return;
    await api.addPlayer(typed);
    if (name.input.value.trim() === typed) name.set(null); // the next name may be half typed by now
  };
  byId("add-player").append(form(add, name.element));
}

function draw() {
  const roster = state.players;
  drawNames(byId("next-up"), "Next up", roster.up_id, api.setUp);
  for (const choice of byId("span").children) choice.setAttribute("aria-pressed", String(choice.value === span));
  byId("span").hidden = !roster.items.length;
  byId("no-players").hidden = roster.items.length > 0;
  const shown = standings(roster.items, span);
  const others = roster.items.filter((player) => !shown.some((each) => each.player === player));
  redraw(
    byId("standings"),
    shown.map(card),
    others.length > 0 && element(
      "div.chips",
      element("span.caption", "Away"),
      others.map((player) => button(player.name, () => edit(player), { class: "chip" })),
    ),
  );
}

function card({ player, place }) {
  const { attempts, clears, counters, longest, closest } = player.jumps[span];
  const { flips, hits } = player.flips[span];
  const notable = (title, jump, words) =>
    jump && element("a", { href: `#verdict/${jump.verdict_id}` }, element("span.quiet", title), element("strong", words(jump)));
  return element(
    "article.player.card.flush",
    { "aria-label": `Player: ${player.name}` },
    element(
      "header",
      element("span.place", { "data-place": place }, String(place)),
      element("h2", player.name, player.away && element("span.quiet", " away")),
      button(icon("history"), () => showCallsOf(player.id), { class: "bare", "aria-label": `History: ${player.name}` }),
      button(icon("pencil"), () => edit(player), { class: "bare", "aria-label": `Edit: ${player.name}` }),
    ),
    attempts > 0 && element("dl.figures", figure("Attempts", attempts), figure("Clears", clears), figure("Counters", counters)),
    flips > 0 && element("p.flips", element("strong", counted(hits, "hit")), ` in ${counted(flips, "flip")}`),
    element(
      "div.notable",
      notable("Longest jump", longest, (jump) => counted(jump.creatures, "creature")),
      notable("Closest call", closest, margin),
    ),
  );
}

function edit(player) {
  const name = nameField("Name", player.name, { after: element("button.primary", "Save") });
  const change = async (fields) => {
    await api.editPlayer(player.id, fields);
    sheet.close();
  };
  const save = () => {
    const typed = name.read();
    return typed && change(typed === player.name ? {} : { name: typed });
  };
  const forget = async () => {
    await api.forgetPlayer(player.id);
    sheet.close();
  };
  const confirmForgetting = () =>
    sheet.show(
      element("p", `${nameOf(player.id) ?? player.name}'s record is lost for good. The calls stay in the history, without a name.`),
      element("div.buttons", button("Cancel", () => sheet.close()), button("Forget for good", forget, { class: "danger" })),
    );
  const sheet = openSheet(
    player.name,
    form(save, name.element),
    button(player.away ? "Back at the table" : "Not playing now", () => change({ away: !player.away })),
    element("p.quiet", "A player who is away keeps their record, and is not offered for a jump."),
    button("Forget this player", confirmForgetting, { class: "danger" }),
  );
}
