// Buttons, sheets and toasts: the ways in which the page asks and answers.

import { byId, element, icon } from "./dom.js";

const TOAST_MS = 7000;
const BUZZ_MS = 80;
const DOUBLE_TAP = { ms: 450, px: 24 };
let toastTimer;
let sheetEntryAt = null; // the address, while the history's present entry is one that a sheet added

/**
 * The second half of a double tap would act twice, or on whatever the first has put under the finger.
 * Only a control with `data-repeats`, or inside one, takes quick taps, and only if the first was on it too.
 */
export function ignoreStrayTaps() {
  let last = null;
  const screen = (tap) => {
    if (!tap.detail) return; // from the keyboard or a script
    if (last?.label?.control === tap.target) return (last.label = null); // a label hands its tap on
    const repeats = tap.target.closest("[data-repeats]");
    const near = last && Math.hypot(tap.clientX - last.x, tap.clientY - last.y) < DOUBLE_TAP.px;
    if (near && tap.timeStamp - last.at < DOUBLE_TAP.ms && !(repeats && repeats === last.repeats)) {
      tap.preventDefault();
      tap.stopPropagation();
      last.at = tap.timeStamp;
    } else {
      const label = tap.target.matches("input, select") ? null : tap.target.closest("label");
      last = { x: tap.clientX, y: tap.clientY, at: tap.timeStamp, repeats, label };
    }
  };
  addEventListener("click", screen, { capture: true });
}

/** For a control that news from another phone may put under a finger that is already on its way. */
export function settling(control) {
  control.disabled = true;
  setTimeout(() => (control.disabled = false), DOUBLE_TAP.ms);
  return control;
}

export const buzz = () => navigator.userActivation?.hasBeenActive && navigator.vibrate?.(BUZZ_MS);

export function toast(message, action) {
  const clear = () => byId("toast").replaceChildren();
  const act = () => {
    clear();
    return action.run();
  };
  byId("toast").replaceChildren(element("div", element("p", message), action && settling(button(action.label, act))));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clear, TOAST_MS);
}

/** Show a failure where the player is looking: a toast would be hidden behind an open sheet. */
export function report(error) {
  if (error.name === "AbortError") return;
  const slot = document.querySelector("dialog[open] .problem");
  if (!slot) return toast(error.message);
  slot.textContent = error.message;
  slot.scrollIntoView({ block: "nearest" });
}

/** For requests that the player did not make: if the laptop is out of reach, the status line says so already. */
export function reportIfAnswered(error) {
  if (error.status) report(error);
}

/** A listener that ignores a second tap until the first is done, and reports what goes wrong. */
export function guarded(control, action) {
  return async (event) => {
    if (control.getAttribute("aria-busy")) return;
    control.setAttribute("aria-busy", "true");
    try {
      await action(event);
    } catch (error) {
      report(error);
    } finally {
      control.removeAttribute("aria-busy");
    }
  };
}

export function onTap(control, action) {
  control.addEventListener("click", guarded(control, action));
  return control;
}

export function button(content, action, attributes = {}) {
  return onTap(element("button", { type: "button", ...attributes }, content), action);
}

export const field = (label, control) => element("label.field", label, control);

/** A dialog that rises from the thumb's end of the screen. `signal` aborts when it closes. */
export function openSheet(title, ...content) {
  const closing = new AbortController();
  const body = element("div.stack", ...content);
  const problem = element("p.problem", { role: "alert" });
  const close = () => {
    dialog.close();
    dialog.remove();
    closing.abort();
  };
  const heading = element("h2", title);
  const header = element("header", heading, button(icon("close"), close, { class: "bare", "aria-label": "Close" }));
  const subject = element("p.subject");
  const dialog = element("dialog.sheet", { "aria-label": title }, element("div.stack", header, subject, problem, body));
  dialog.addEventListener("click", (event) => event.target === dialog && close());
  dialog.addEventListener("close", close);
  closeSheet();
  document.body.append(dialog);
  dialog.showModal();
  if (!history.state?.sheet) history.pushState({ sheet: true }, "");
  sheetEntryAt = location.href;
  return {
    close,
    subject,
    signal: closing.signal,
    show(...next) {
      problem.textContent = "";
      body.replaceChildren(element("div.stack", ...next));
    },
  };
}

export function closeSheet() {
  document.querySelector("dialog")?.dispatchEvent(new Event("close")); // at once: the browser's own event comes later
}

/**
 * A sheet adds an entry to the history, for Back to take. Closing it in another way leaves that entry, since going
 * back takes time and would race with whatever opens next. Back then passes over it.
 */
export function letBackCloseSheets() {
  const note = () => (sheetEntryAt = history.state?.sheet ? location.href : null);
  addEventListener("popstate", () => {
    if (sheetEntryAt === location.href && !document.querySelector("dialog[open]")) history.back();
    closeSheet();
    note();
  });
  note();
}

/** Resolves to the file that the player picks or films, or to null. */
export function pickFile(accept, capture) {
  document.getElementById("picker")?.remove();
  const picker = element("input", { id: "picker", type: "file", accept, capture, hidden: true });
  document.body.append(picker); // iOS forgets a picker that is not in the document
  return new Promise((resolve) => {
    picker.addEventListener("change", () => resolve(picker.files[0] ?? null));
    picker.addEventListener("cancel", () => resolve(null));
    picker.click();
  });
}
