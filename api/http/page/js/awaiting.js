// The referee looks for a flip only when told (H9): the sheet that tells it, and the banner while it waits.

import { api } from "./api.js";
import { callNow, openCallSheet } from "./calling.js";
import { button, onTap } from "./controls.js";
import { byId, element, icon, redraw } from "./dom.js";
import { enterByHand } from "./entering.js";
import { recall, remember } from "./memory.js";
import { nameChips } from "./names.js";
import { callAttention } from "./screens.js";
import { isOnline, nameOf, state, watch } from "./store.js";
import { onFrozenView, tappable } from "./tap.js";
import { sendVideo } from "./uploads.js";
import { FLIPPED } from "./words.js";

/** @import { Point } from "./types.js" */

const RAN_OUT = "No flip was seen";

export function startAwaiting() {
  onTap(byId("flip"), askAboutFlip);
  onTap(byId("call-now"), callWhatIsAwaited);
  watch(["flip_watch", "players", "table"], drawBanner);
  watch(["flip_watch"], (isNews) => isNews && state.flip_watch.ran_out && callAttention(`${RAN_OUT}.`, byId("flip-watch")));
}

function callWhatIsAwaited() {
  const { coming } = state.flip_watch;
  return coming ? callNow("flip", { card: coming.card, player_id: coming.player_id }) : callNow("jump");
}

function drawBanner() {
  const { coming, ran_out: ranOut } = state.flip_watch;
  const name = coming && nameOf(coming.player_id);
  const banner = byId("flip-watch");
  banner.hidden = !isOnline() || !(coming || ranOut);
  const title = coming ? `Watching for ${name ? `${name}'s ` : ""}${FLIPPED[coming.card]}` : RAN_OUT;
  const advice = coming
    ? `${coming.aimed ? "Only the card aimed at counts. " : ""}Let it go from a foot up, and leave it where it lands.`
    : "The wait ran out, or the view changed.";
  if (banner.textContent.startsWith(title + advice)) return; // or a hint that changes would take a button from under a finger
  const onward = coming ? button("It has landed", callWhatIsAwaited) : button("Try again", askAboutFlip);
  const buttons = element("div.buttons", onward, button(coming ? "Cancel" : "Dismiss", api.stopExpectingFlip));
  redraw(banner, element(coming ? "h2.watching" : "h2", title), element("p", advice), buttons);
}

async function askAboutFlip() {
  const said = { card: recall("flipped") === "star" ? "star" : "orb", player_id: /** @type {string | null} */ (null) };
  const sheet = openCallSheet("flip", "Chaos Orb or Falling Star");
  const cards = element("div.segments", { role: "group", "aria-label": "The card that is flipped" });
  const names = element("div.chips", { role: "group", "aria-label": "Flipper" });
  const live = element("div.stack.aiming");
  let drawLive = () => redraw(live, element("p.quiet", "There is no live view, so film the flip and send it."));

  function pick(/** @type {string} */ card) {
    said.card = card;
    remember("flipped", card);
    const choices = Object.entries(FLIPPED);
    redraw(cards, ...choices.map(([each, name]) => button(name, () => pick(each), { "aria-pressed": String(each === card) })));
    drawLive();
  }

  function name(/** @type {string | null} */ playerId) {
    said.player_id = nameOf(playerId) && playerId;
    const chips = nameChips(said.player_id, name);
    redraw(names, chips.length > 0 && element("span.caption", "Flipper"), chips);
  }

  /** @type {(source: string, send: (request: (view: string) => unknown) => unknown) => void} */
  function offerAim(source, send) {
    drawLive = () => offerAim(source, send);
    let aim = /** @type {Point | null} */ (null);
    const none = button("Aim at none", drawLive, { class: "chip", hidden: true });
    const mark = (/** @type {Point} */ point) => {
      aim = point;
      none.hidden = false;
    };
    const aimed = (/** @type {string} */ view) => (aim ? { ...said, aimed_at: [aim.x, aim.y], view } : said);
    const expect = async () => {
      await send((view) => api.expectFlip(aimed(view)));
      sheet.close();
      scrollTo(0, 0);
    };
    const made = button("It was just made", () => send((view) => callNow("flip", aimed(view))));
    const buttons = element("div.buttons", button("A flip is coming", expect, { class: "primary" }), made);
    redraw(live, said.card === "orb" && [tappable(source, "Aiming at one card? Tap it.", mark), none], buttons);
  }

  const send = () => {
    sheet.close();
    return sendVideo({ flip: said.card, player_id: said.player_id });
  };
  const enter = button("Enter it by hand", () => enterByHand("flip", said));
  if (state.table.has_view) await onFrozenView(sheet, offerAim).catch(() => {}); // the other two ways need no view
  pick(said.card);
  watch(["players"], () => name(said.player_id), sheet.signal);
  sheet.show(cards, names, live, element("div.buttons.pairs", button([icon("upload"), "Send its video"], send), enter));
}
