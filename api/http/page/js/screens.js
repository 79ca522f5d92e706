// Which screen is showing. It is kept in the address, so that Back and reloading work.

import { closeSheet, toast } from "./controls.js";
import { byId } from "./dom.js";
import { state, watch } from "./store.js";

const READABLE_PX = 80;

const sections = [...document.querySelectorAll("[data-screen]")];
const entering = new Map();
let destination = null;
let cameFromThisPage = false;

export function currentScreen() {
  const [name, ...details] = location.hash.slice(1).split("/");
  return sections.some((section) => section.dataset.screen === name) ? { name, details } : { name: "table", details: [] };
}

export function onEnter(name, listener) {
  entering.set(name, listener);
}

/** To that screen's top, or to a `part` of it. */
export function goTo(name, part = null) {
  destination = part;
  if (location.hash === `#${name}`) arrive();
  else location.hash = name;
}

/** A dot on that screen's tab, until the player goes there. */
export function markNews(name) {
  if (currentScreen().name !== name) document.querySelector(`nav a[href="#${name}"]`).dataset.news = "";
}

/** To a part of the table's screen. The player may be on another screen, or at another part of this one. */
export function callAttention(message, part) {
  const { top } = part.getBoundingClientRect();
  if (top > 0 && top < byId("call-now").getBoundingClientRect().top - READABLE_PX) return;
  markNews("table");
  toast(message, { label: "Show", run: () => goTo("table", part) });
}

function arrive() {
  cameFromThisPage = true;
  closeSheet();
  scrollTo(0, 0);
  draw().querySelector("h1").focus({ preventScroll: true });
  destination?.scrollIntoView({ block: "center" });
  destination = null;
}

export function startScreens() {
  history.scrollRestoration = "manual"; // the screens share one scroll position, so the browser would get it wrong
  addEventListener("hashchange", arrive);
  byId("back").addEventListener("click", () => (cameFromThisPage ? history.back() : goTo("history")));
  watch(["paired"], () => {
    if (!state.paired) closeSheet();
    draw();
  });
}

function draw() {
  const [{ name, details }, { paired }] = [currentScreen(), state];
  document.documentElement.dataset.showing = name;
  const shown = sections.find((section) => section.dataset.screen === name);
  for (const section of sections) section.hidden = !paired || section !== shown;
  byId("unpaired").hidden = paired;
  byId("tabs").hidden = byId("to-settings").hidden = !paired;
  for (const tab of [...byId("tabs").children, byId("to-settings")]) {
    if (tab.hash === `#${shown.dataset.tab ?? name}`) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
    if (tab.hash === `#${name}`) delete tab.dataset.news;
  }
  for (const video of document.querySelectorAll("video")) video.pause();
  if (paired) entering.get(name)?.(...details);
  return shown;
}
