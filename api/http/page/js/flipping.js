// Saying that a flip is coming or has just been made, and the banner while the referee waits for one.

import { showAnswer, tablesLatestFlipId } from "./announcing.js";
import { api } from "./api.js";
import { on, publish } from "./connection.js";
import { button, onTap, openSheet, toast } from "./controls.js";
import { callButtons } from "./corrections.js";
import { byId, element, icon, redraw } from "./dom.js";
import { FLIP_CALLS } from "./flip-card.js";
import { hasLiveView } from "./live.js";
import { recall, remember } from "./memory.js";
import { chip, namesAtTable } from "./names.js";
import { tappable } from "./tap.js";
import { sendVideo } from "./uploads.js";
import { FLIPPED } from "./words.js";

const [RECORDED_MEANWHILE, NOT_SEEN] = [409, 422];

let awaited = null;

/** Null unless the referee is waiting for a flip. */
export const callAwaitedFlip = () => awaited && callFlip({ card: awaited.card, player: awaited.player });

export function startFlipping() {
  onTap(byId("flip"), askAboutFlip);
  on("flip_watch", ({ coming }) => drawBanner(coming));
  on("offline", () => drawBanner(null));
}

function drawBanner(coming) {
  const banner = byId("flip-watch");
  awaited = coming;
  banner.hidden = !coming;
  if (!coming) return redraw(banner);
  const whose = coming.player ? [element("bdi", coming.player), "'s "] : [];
  const cancel = async () => publish("flip_watch", await api.stopExpectingFlip());
  redraw(
    banner,
    element("h2", "Watching for ", whose, FLIPPED[coming.card]),
    element("p", coming.aimed && "Only the card aimed at counts. ", "Let it go from a foot up, and leave it where it lands."),
    element("div.buttons", button("It has landed", callAwaitedFlip), button("Cancel", cancel)),
  );
}

/** On a frozen view, so that the cards stay under the finger whatever the players do meanwhile. */
async function askAboutFlip() {
  const said = { card: recall("flipped") === "star" ? "star" : "orb", aim: null, player: null };
  const sheet = openFlipSheet("Chaos Orb or Falling Star");
  const view = hasLiveView() && (await api.liveView().catch(() => null));
  if (sheet.signal.aborted) return;
  const frozen = view && URL.createObjectURL(view);
  sheet.signal.addEventListener("abort", () => URL.revokeObjectURL(frozen));
  const [choices, names, aiming] = [element("div.segments", { role: "group", "aria-label": "The card that is flipped" }), element("div.chips"), element("div.stack.aiming")];

  function pick(card) {
    remember("flipped", (said.card = card));
    const choice = ([each, name]) => button(name, () => pick(each), { "aria-pressed": String(each === card) });
    redraw(choices, Object.entries(FLIPPED).map(choice));
    offerAim();
  }

  function offerAim() {
    said.aim = null;
    const none = button("Aim at none", offerAim, { class: "chip", hidden: true });
    const mark = (point) => {
      said.aim = point;
      none.hidden = false;
    };
    const shown = frozen && said.card === "orb";
    redraw(aiming, shown && [tappable(frozen, "Aiming at one card? Tap it.", mark), element("div.chips", none)]);
  }

  function name(player) {
    said.player = player;
    const choice = (each) => chip(each, each === player, () => name(each === player ? null : each));
    redraw(names, namesAtTable().length > 0 && element("span.caption", "Flipper"), namesAtTable().map(choice));
  }

  const expect = async () => {
    publish("flip_watch", await api.expectFlip(said));
    sheet.close();
    scrollTo(0, 0);
  };
  const send = () => {
    sheet.close();
    return sendVideo({ flip: said.card });
  };
  pick(said.card);
  name(null);
  sheet.show(
    choices,
    names,
    aiming,
    frozen
      ? element("div.buttons", button("A flip is coming", expect, { class: "primary" }), button("It was just made", () => callFlip(said, sheet)))
      : element("p.quiet", "There is no live view, so film the flip and send it."),
    element("div.buttons.pairs", button([icon("upload"), "Send its video"], send), button("Enter it by hand", () => enterFlip(said))),
  );
}

async function callFlip(said, sheet = null) {
  const knownId = tablesLatestFlipId();
  try {
    const flip = await api.callFlip(said);
    sheet?.close();
    showAnswer(flip);
    if (flip.id === knownId) toast("That flip has its verdict already.", { label: "Enter another", run: () => enterFlip(said) });
  } catch (error) {
    if (error.status !== NOT_SEEN || said.aim) throw error; // a tap that missed can be moved
    enterFlip(said, error.message);
  }
}

function enterFlip({ card, player }, why = null) {
  const knownId = tablesLatestFlipId();
  const enter = async (outcome) => {
    try {
      showAnswer(await api.enterFlip({ card, player, outcome, after: knownId }));
    } catch (error) {
      if (error.status !== RECORDED_MEANWHILE) throw error;
      showAnswer(await api.latestFlip());
      toast("A flip was recorded meanwhile, so yours was not.");
    }
    sheet.close();
  };
  const sheet = openFlipSheet(`Enter a flip of ${FLIPPED[card]}`);
  sheet.show(why && element("p.notice", { role: "alert" }, why), callButtons(enter, FLIP_CALLS));
}

/** It gives way to a verdict from the camera or from another phone, which is what the player wanted. */
function openFlipSheet(title) {
  const [sheet, knownId] = [openSheet(title), tablesLatestFlipId()];
  on("flip", () => tablesLatestFlipId() !== knownId && sheet.close(), sheet.signal);
  return sheet;
}
