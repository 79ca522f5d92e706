// The links that put the table on a television, or into a stream.

import { ask } from "./api.js";
import { button, openSheet } from "./controls.js";
import { element } from "./dom.js";

export async function showLinks() {
  const links = await ask("GET", "/pairing/screen");
  const here = new URL(links.url);
  openSheet(
    "Big screen",
    element("a.button.wide.primary", { href: here.pathname + here.search, target: "_blank" }, "Open it here"),
    copyable("For a TV or another laptop", links.url),
    copyable("For OBS, as a Browser source", links.overlay_url),
    element("p.quiet", "Whoever has these links can watch, and can change nothing. A new QR code ends them."),
  );
}

function copyable(label, url) {
  const text = element("textarea.link", { readonly: true, rows: 3, "aria-label": label }, url);
  const copy = button("Copy", () => {
    text.select();
    if (document.execCommand("copy")) copy.textContent = "Copied"; // navigator.clipboard needs HTTPS
  });
  return element("div.field", label, element("div.copyable", text, copy));
}
