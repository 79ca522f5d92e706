// Speaking verdicts aloud, with a voice on the phone itself: an online voice would send the words away.

import { recall, remember } from "./memory.js";

const synthesis = window.speechSynthesis;

export const canSpeak = Boolean(synthesis);
export const speaksVerdicts = () => canSpeak && recall("speak") === true;

export function setSpeaksVerdicts(on) {
  remember("speak", on);
  if (on) say("Verdicts will be read aloud.");
  else synthesis.cancel();
}

/** False if the phone's only voices are online ones. */
export function say(text) {
  const voices = synthesis.getVoices();
  const local = voices.filter((voice) => voice.localService);
  if (voices.length && !local.length) return false;
  const english = local.filter((voice) => voice.lang.startsWith("en"));
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = "en";
  utterance.voice = english.find((voice) => voice.default) ?? english[0] ?? local[0] ?? null;
  synthesis.cancel();
  synthesis.speak(utterance);
  return true;
}

export function startSpeech() {
  synthesis?.getVoices(); // the list loads on first being asked for
  // iOS stays silent until a page has spoken once during a tap.
  addEventListener("click", () => speaksVerdicts() && say(""), { once: true, capture: true });
}
