// Following a token on the live table: pointing at it once, and the question when it is seen folded.

import { tell } from "./announcing.js";
import { api, urls } from "./api.js";
import { button, openSheet, settling } from "./controls.js";
import { byId, element, redraw } from "./dom.js";
import { changeFolds } from "./folds.js";
import { state } from "./store.js";
import { tappable } from "./tap.js";

const STATES = {
  in_sight: "The camera is watching it for a fold.",
  out_of_sight: "The camera cannot see it. Uncover it, or point at it again.",
  unsure: "It has changed, but the camera cannot tell if it was folded. Press it flat, or tap Fold.",
  too_small: "It is too small for the camera to see another fold. Tap Fold, or move the camera nearer.",
  lost: "The camera has moved or changed. Point at the token again.",
};

let asked = new Map(); // each token's open question, by its id

/** The foot of a token's card. */
export function followingLine(token, name) {
  const act = (label, action, attributes) => button(label, action, { "aria-label": `${label}: ${name}`, ...attributes });
  if (!token.following) return act("Watch for folds", () => point(token), { class: "wide" });
  return element(
    "div.following",
    { "data-state": token.following },
    element("p", { role: "status" }, STATES[token.following]),
    element(
      "div.chips",
      act("Point again", () => point(token), { class: "chip" }),
      act("Stop", () => api.stopFollowing(token.id), { class: "chip" }),
    ),
  );
}

/** Above every screen, until someone at the table answers. */
export function askAboutFolds(tokens, nameOf, isNews) {
  const folded = tokens.filter((token) => token.folded_to);
  const news = folded.filter((token) => asked.get(token.id) !== token.folded_to);
  // A question that comes or goes moves the others, perhaps under a finger.
  const moved = news.length > 0 || folded.length !== asked.size;
  redraw(byId("fold-questions"), folded.map((token) => question(token, nameOf(token), moved)));
  if (isNews && news.length) tell(`${nameOf(news[0])}'s Contortionist. Folded: now ${news[0].folded_to.replace(/\/(?![^(]*\))/, " ")}?`);
  asked = new Map(folded.map((token) => [token.id, token.folded_to]));
}

function question(token, name, moved) {
  const answer = (label, send, folds, attributes) => {
    const control = button(label, () => changeFolds(token, send, folds), { "aria-label": `${label}: ${name}`, ...attributes });
    return moved ? settling(control) : control;
  };
  return element(
    "section.question",
    { "aria-label": `Was it folded? ${name}` },
    element("div", element("p.quiet", `${name}'s Contortionist`), element("h2", `Folded: now ${token.folded_to}?`)),
    element("div.buttons", answer("Yes", api.acceptReading, token.camera_folds, { class: "primary" }), answer("No", api.dismissReading, token.folds)),
  );
}

function point(token) {
  const sheet = openSheet("Watch for folds");
  const follow = async (at) => {
    await api.followToken(token.id, at);
    sheet.show(
      element("p", { role: "status" }, "Watching the token that is outlined in yellow. When it is folded, every phone is asked."),
      element("img", { src: urls.liveView(), alt: "The table, with the token outlined" }),
      element("div.buttons", button("Not that one", askForTap), button("Done", sheet.close, { class: "primary" })),
    );
  };
  function askForTap() {
    if (state.table.has_view) sheet.show(tappable(urls.liveView(), "Tap the token, with no hand on it.", follow));
    else sheet.show(element("p", "There is no live view now. Start or resume the camera under Table, and try again."));
  }
  askForTap();
}
