// Buttons, and links that look like them.

import { h } from "../core/dom.js";
import { icon } from "./icons.js";
import { dropErrorToast, report } from "./toast.js";

/**
 * `name` is what a screen reader says in place of the label. With `once`, a double click is one press.
 * @typedef {{icon?: import("./icons.js").IconName, kind?: "primary" | "quiet" | "danger", name?: string, once?: boolean}} Look
 */

/**
 * A button that is busy until its action settles, and reports its failure.
 * @param {string} label @param {() => unknown} action @param {Look} [look]
 */
export function button(label, action, look = {}) {
  const onclick = (/** @type {MouseEvent} */ event) =>
    (!look.once || event.detail < 2) && whileBusy(made, action).catch(report);
  const made = h("button.button", { type: "button", onclick }, ...dressed(label, look));
  return made;
}

/** @param {import("./icons.js").IconName} picture @param {string} name @param {() => unknown} action @param {Look} [look] */
export function iconButton(picture, name, action, look) {
  const made = button("", action, { icon: picture, kind: "quiet", name, ...look });
  made.classList.add("square");
  made.title = name;
  return made;
}

/** @param {string} label @param {Look} [look] */
export function submitButton(label, look = {}) {
  return h("button.button", { type: "submit" }, ...dressed(label, { kind: "primary", ...look }));
}

/** @param {string} label @param {string} path @param {Look} [look] */
export function linkButton(label, path, look = {}) {
  return h("a.button", { href: `#${path}` }, ...dressed(label, look));
}

/**
 * A second press is ignored. The element is not disabled, which would drop the focus.
 * @param {Element} element @param {() => unknown} action
 */
export async function whileBusy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  dropErrorToast();
  try {
    await action();
  } finally {
    element.ariaBusy = null;
  }
}

/** @param {string} label @param {Look} look */
function dressed(label, look) {
  return [{ class: look.kind, "aria-label": look.name }, look.icon && icon(look.icon), label];
}
