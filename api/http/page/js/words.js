// How the page puts a verdict into words.

import { CARDS } from "./thrown-cards.js";

export const HEADLINES = {
  cleared: "Cleared!",
  failed: "Failed",
  hit: "Hit!",
  missed: "Missed",
  landed: "Face up!",
  flopped: "Face down",
  illegal: "Illegal",
  undecided: "Your call",
  no_attempt: "No attempt",
};

export const linkTo = (verdict) => `#verdict/${verdict.id}/${verdict.kind}`;
export const askingElsewhere = (question) => `${question.summary} Answer on a phone`;

/** It differs whenever the camera's side of a call does: a new measurement, or a new aim. */
export const measurementOf = (it) => [it.measured_summary, it.remeasured, it.margin_mm, it.card, it.aimed_at].join();

const SHAME = [
  "Devil will be telling this one differently.",
  "The creatures would like their ticket money back.",
  "Gravity: still undefeated.",
  "A daring start. Then the rest happened.",
  "The crowd studies its sleeves politely.",
];

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The server's messages are phrases, made to follow a colon. */
export const sentence = (phrase) => phrase.charAt(0).toUpperCase() + phrase.slice(1) + (/[.?!]$/.test(phrase) ? "" : ".");

/** The time of day, or the date if that is not today. */
export function when(verdict) {
  const at = new Date(verdict.created_at);
  const today = at.toDateString() === new Date().toDateString();
  return at.toLocaleString([], today ? { timeStyle: "short" } : { day: "numeric", month: "short" });
}

/** Picked by the id, so that every phone tells the same joke. */
export function shame(verdict) {
  return SHAME[[...verdict.id].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % SHAME.length];
}

export function margin({ margin_mm: mm }) {
  if (mm == null) return null;
  return `${mm < 0 ? "−" : "+"}${Number(Math.abs(mm).toFixed(1))} mm`;
}

export function leaning(verdict) {
  return verdict.leaning ? `The camera leans towards ${verdict.leaning}.` : "The camera has no leaning.";
}

export function tags(verdict) {
  return [
    CARDS[verdict.card]?.title,
    { flip_off: "flip-off", practice: "practice" }[verdict.series],
    verdict.aimed_at && `aimed at ${verdict.aimed_at.length > 1 ? "cards" : "card"} ${[verdict.aimed_at].flat().join(", ")}`,
    verdict.override && "players' call",
    verdict.entered && "entered by hand",
    verdict.remeasured && "measured again",
    verdict.trusted && "taken on trust",
    verdict.source === "photo" && "photo: flick not seen",
    verdict.source === "upload" && "uploaded video",
  ].filter(Boolean);
}

/** The summary without the signs that a voice stumbles over. */
export function spoken(verdict, player) {
  const summary = verdict.summary
    .replace(/ \(±[\d.]+\)/g, "")
    .replaceAll("+1/+1", "plus one plus one")
    .replace(/\bmm\b/g, "millimetres");
  const call = player ? `${player}. ${summary}` : summary;
  if (verdict.outcome === "failed") return `${call} ${shame(verdict)}`;
  return verdict.outcome === "undecided" ? `${call} ${leaning(verdict)}` : call;
}
