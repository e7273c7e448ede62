// Short messages at the foot of the screen, which screen readers hear too.

import { currentAddress } from "../core/address.js";
import { isAbort, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { messageOf } from "../core/format.js";

const SHOWN_MS = 7000;

/** @type {string | null} */
let shownOn = null;

export const toasts = h("div.toasts", { role: "status" });

/** @param {string} text @param {{undo?: () => void, isError?: boolean}} [options] */
export function toast(text, { undo, isError } = {}) {
  const onclick = () => {
    message.remove();
    undo?.();
  };
  const message = h(
    "div.toast",
    { class: isError && "bad" },
    h("span", text),
    h("button", { type: "button", onclick }, undo ? "Undo" : "Dismiss"),
  );
  fill(toasts, message);
  if (!isError) setTimeout(() => message.remove(), SHOWN_MS);
  // News may follow the user to the next screen. An error or an undo belongs to the one that it was shown on.
  shownOn = undo || isError ? currentAddress().path : null;
  return message;
}

/** An error is about the last thing that was tried, so it goes when the next is. */
export function dropErrorToast() {
  toasts.querySelector(".bad")?.remove();
}

export function dropStaleToast() {
  if (shownOn !== null && shownOn !== currentAddress().path) fill(toasts);
}

/** Show an error that belongs to no field. A bug goes to the console as well. @param {unknown} error */
export function report(error) {
  if (isAbort(error)) return;
  const message = toast(messageOf(error), { isError: true });
  if (!(error instanceof Problem)) reportError(error);
  else if (error.status === 0) removeOnceOnline(message);
}

/** Take away word of a silent server as soon as it answers again. @param {Element} message */
export function removeOnceOnline(message) {
  addEventListener("reconnected", () => message.remove(), { once: true });
}
