// What players type into. A mistake is told beside the field, in our words and not the browser's.

import { button, guarded } from "./controls.js";
import { element, icon } from "./dom.js";

const LONGEST_NAME = 40;
let fieldsMade = 0;

/** `read` gives the value, or undefined once it has shown what `mistakeIn` finds wrong with the text. */
function checkedField(label, input, { mistakeIn, valueOf, before = null, after = null }) {
  input.id = `field-${++fieldsMade}`;
  const mistake = element("p.mistake", { id: `${input.id}-mistake`, role: "alert" });
  input.setAttribute("aria-describedby", mistake.id);
  const say = (words) => {
    mistake.textContent = words || "";
    input.setAttribute("aria-invalid", String(Boolean(words)));
    return words;
  };
  input.addEventListener("input", () => say(null));
  return {
    element: element("div.field", element("label", { for: input.id }, label), element("div.beside", before, input, after), mistake),
    input,
    set(value) {
      input.value = value ?? "";
      input.dispatchEvent(new Event("input"));
    },
    read() {
      const text = input.value.trim();
      if (!say(mistakeIn(text))) return valueOf(text);
      input.focus();
    },
  };
}

export function countField(label, value, fewest, most) {
  const input = element("input.count", { inputmode: "numeric", autocomplete: "off", value });
  const valueOf = (text) => (/^\d+$/.test(text.normalize("NFKC")) ? Number(text.normalize("NFKC")) : NaN);
  const stepper = (name, label, step) => {
    const stepped = () => Math.min(most, Math.max(fewest, (valueOf(input.value.trim()) || 0) + step));
    return button(icon(name), () => field.set(stepped()), { "aria-label": label, "data-repeats": true });
  };
  const field = checkedField(label, input, {
    valueOf,
    mistakeIn: (text) => !(valueOf(text) >= fewest && valueOf(text) <= most) && `Give a whole number from ${fewest} to ${most}.`,
    before: stepper("no_attempt", "One fewer", -1),
    after: stepper("plus", "One more", 1),
  });
  return field;
}

export function textField(label, value, longest, { needed = null, after = null } = {}) {
  const input = element("input", { autocomplete: "off", value });
  const mistakeIn = (text) => (text ? [...text].length > longest && `That is too long: ${longest} letters at most.` : needed);
  return checkedField(label, input, { mistakeIn, valueOf: (text) => text || null, after });
}

export function nameField(label, value, options) {
  const field = textField(label, value, LONGEST_NAME, { needed: "Type a name.", ...options });
  field.input.setAttribute("autocapitalize", "words");
  field.input.setAttribute("autocorrect", "off");
  return field;
}

export function form(onSubmit, ...content) {
  const made = element("form.stack", ...content);
  made.addEventListener("submit", (event) => event.preventDefault());
  made.addEventListener("submit", guarded(made, onSubmit));
  return made;
}
