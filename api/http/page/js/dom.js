// Building elements. Strings only ever become text nodes, so nothing that a player types is read as HTML.

const SVG = "http://www.w3.org/2000/svg";

export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** element("p.quiet", {title: "x"}, "text", child). The attributes may be left out; empty children are. */
export function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...present(children));
  return made;
}

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#i-${name}`);
  return svg;
}

/** One entry of a <dl>. */
export const figure = (name, value) => element("div", element("dt", name), element("dd", String(value)));

/** Replace a container's children, keeping the keyboard's focus on the control with the same name. */
export function redraw(container, ...children) {
  const nameOf = (control) => control.getAttribute("href") ?? control.getAttribute("aria-label") ?? control.textContent;
  const focused = container.contains(document.activeElement) ? nameOf(document.activeElement) : null;
  container.replaceChildren(...present(children));
  if (focused === null) return;
  const controls = [...container.querySelectorAll("a, button:enabled")];
  (controls.find((control) => nameOf(control) === focused) ?? controls[0])?.focus({ preventScroll: true });
}

/** Screen readers repeat a live region whenever it is written, even with the same words. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function present(children) {
  return children.flat().filter((child) => child !== false && child != null && child !== "");
}
