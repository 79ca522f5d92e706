// Which screen is showing. It is kept in the address, so that Back and reloading work.

import { on } from "./connection.js";
import { closeSheet } from "./controls.js";
import { byId } from "./dom.js";

const sections = [...document.querySelectorAll("[data-screen]")];
const entering = new Map();
let paired = true;

export function currentScreen() {
  const [name, argument] = location.hash.slice(1).split("/");
  return sections.some((section) => section.dataset.screen === name) ? { name, argument } : { name: "table" };
}

export function onEnter(name, listener) {
  entering.set(name, listener);
}

export function goTo(name) {
  location.hash = name;
  scrollTo(0, 0);
}

function setPaired(isPaired) {
  if (paired === isPaired) return;
  paired = isPaired;
  closeSheet();
  draw();
}

export function startScreens() {
  on("paired", setPaired);
  addEventListener("hashchange", () => {
    closeSheet();
    draw().querySelector("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  draw();
}

function draw() {
  const { name, argument } = currentScreen();
  const shown = sections.find((section) => section.dataset.screen === name);
  for (const section of sections) section.hidden = !paired || section !== shown;
  byId("unpaired").hidden = paired;
  byId("tabs").hidden = !paired;
  for (const tab of byId("tabs").children) {
    if (tab.hash === `#${shown.dataset.tab ?? name}`) tab.setAttribute("aria-current", "page");
    else tab.removeAttribute("aria-current");
  }
  for (const video of document.querySelectorAll("video")) video.pause();
  if (paired) entering.get(name)?.(argument);
  return shown;
}
