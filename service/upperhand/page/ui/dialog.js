// Modal dialogs. The browser traps the focus, closes on Escape and gives the focus back.

import { controlsIn, h, uniqueId } from "../core/dom.js";
import { button, iconButton, submitButton } from "./buttons.js";
import { form } from "./form.js";

/** @typedef {import("../core/dom.js").Child} Child */

/** @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  const id = uniqueId();
  const body = h("div.stack", children);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => dialog.remove() },
    h(
      "div.dialog-head",
      h("h2", { id }, title),
      iconButton("close", "Close", () => dialog.close()),
    ),
    body,
  );
  document.body.append(dialog);
  dialog.showModal();
  controlsIn(body)[0]?.focus();
  return dialog;
}

/**
 * A dialog that closes once `submit` succeeds, and shows its errors otherwise.
 * @param {{title: string, action: string, submit: () => unknown, kind?: "danger"}} options @param {Child[]} children
 */
export function formDialog({ title, action, submit, kind }, ...children) {
  const cancel = button("Cancel", () => dialog.close(), { kind: "quiet" });
  const finish = async () => {
    await submit();
    dialog.close();
  };
  const buttons = h("div.actions.end", cancel, submitButton(action, kind && { kind }));
  const dialog = openDialog(title, form(finish, children, buttons));
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
