// The referee looks for a flip only when told (H9): the sheet that tells it, and the banner while it waits.

import { api } from "./api.js";
import { callNow, openCallSheet } from "./calling.js";
import { chooser } from "./choosing.js";
import { button, onTap } from "./controls.js";
import { byId, element, icon, redraw } from "./dom.js";
import { enterByHand } from "./entering.js";
import { nameChips } from "./names.js";
import { callAttention } from "./screens.js";
import { askForSeries } from "./series.js";
import { isOnline, nameOf, state, watch } from "./store.js";
import { onFrozenView } from "./tap.js";
import { aimPrompt, CARDS } from "./thrown-cards.js";
import { sendVideo } from "./uploads.js";

/** @import { Flipped } from "./types.js" */

const RAN_OUT = "No flip was seen";
const PLACING =
  "For the foot and the turn to be confirmed, stand the camera to one side, higher than your hand and tilted about 45°. " +
  "Keep the cards and the held card in the picture together, with your arm coming in from the side. A phone does that best upright.";

export function startAwaiting() {
  onTap(byId("flip"), askAboutFlip);
  onTap(byId("call-now"), callWhatIsAwaited);
  watch(["flip_watch", "players", "table", "series"], drawBanner);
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
  banner.hidden = !isOnline() || !(coming || ranOut) || Boolean(state.series.series && state.series.series.winner === null);
  const title = coming ? `Watching for ${name ? `${name}'s ` : ""}${CARDS[coming.card].title}` : RAN_OUT;
  const advice = coming
    ? `${coming.aimed ? "Only what was tapped counts. " : ""}${CARDS[coming.card].advice}`
    : "The wait ran out, or the view changed.";
  if (banner.textContent.startsWith(title + advice)) return; // or a hint that changes would take a button from under a finger
  const onward = coming ? button("It has landed", callWhatIsAwaited) : button("Try again", askAboutFlip);
  const buttons = element("div.buttons", onward, button(coming ? "Cancel" : "Dismiss", api.stopExpectingFlip));
  redraw(banner, element(coming ? "h2.watching" : "h2", title), element("p", advice), buttons);
}

async function askAboutFlip() {
  const said = { card: state.flip_watch.coming?.card ?? state.game.last_flipped, player_id: /** @type {string | null} */ (null) };
  const sheet = openCallSheet("flip", "Flip or throw a card");
  const options = Object.entries(CARDS).map(([value, { title }]) =>
    element("option", { value, selected: value === said.card }, title),
  );
  const cards = element("select", { "aria-label": "The card that is flipped" }, options);
  const names = element("div.chips", { role: "group", "aria-label": "Flipper" });
  const live = element("div.stack");
  const series = element(
    "div.buttons.pairs",
    button("Flip-off", () => askForSeries("flip_off")),
    button("Practice", () => askForSeries("practice")),
  );
  const placing = element("details", element("summary", "Where to put the camera"), element("p", PLACING));
  let drawLive = () => redraw(live, element("p.quiet", "There is no live view, so film the flip and send it."));

  function pick(/** @type {Flipped} */ card) {
    said.card = card;
    series.hidden = card !== "orb";
    placing.hidden = Boolean(CARDS[card].isThrown);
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
    const [prompt, several] = [aimPrompt(said.card, state.table_rules.old_school), CARDS[said.card].aim?.several];
    const chosen = prompt ? chooser(source, prompt, { several }) : null;
    const aimed = (/** @type {string} */ view) => {
      const taps = chosen?.points.map(({ x, y }) => [x, y]) ?? [];
      return taps.length ? { ...said, aimed_at: several ? taps : taps[0], view } : said;
    };
    const expect = async () => {
      await send((view) => api.expectFlip(aimed(view)));
      sheet.close();
      scrollTo(0, 0);
    };
    const made = button("It was just made", () => send((view) => callNow("flip", aimed(view))));
    const buttons = element("div.buttons", button("A flip is coming", expect, { class: "primary" }), made);
    redraw(live, chosen?.element, buttons);
  }

  const send = () => {
    sheet.close();
    return sendVideo({ flip: said.card, player_id: said.player_id });
  };
  const enter = button("Enter it by hand", () => enterByHand("flip", said));
  if (state.table.has_view) await onFrozenView(sheet, offerAim).catch(() => {}); // the other two ways need no view
  pick(said.card);
  cards.addEventListener("change", () => pick(cards.value));
  watch(["players"], () => name(said.player_id), sheet.signal);
  sheet.show(
    cards,
    names,
    live,
    element("div.buttons.pairs", button([icon("upload"), "Send its video"], send), enter),
    series,
    placing,
  );
}
