// Forms that show each of the API's errors at the field it names.

import { Problem } from "../core/api.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { reason } from "../core/format.js";
import { notice } from "./blocks.js";
import { whileBusy } from "./buttons.js";
import { report } from "./toast.js";

/** @type {WeakMap<Element, () => string>} */
const paths = new WeakMap();

/**
 * Say which field of a request an element stands for, such as `sides[0].name`. A row's path changes as its
 * name is typed, so the path is asked for only when there is an error.
 * @template {Element} Kind
 * @param {Kind} element @param {() => string} path
 */
export function standsFor(element, path) {
  element.setAttribute("data-field", "");
  paths.set(element, path);
  return element;
}

/** @param {(submitter: HTMLElement | null) => unknown} submit @param {import("../core/dom.js").Child[]} children */
export function form(submit, ...children) {
  const general = h("div.form-errors", { role: "alert", tabindex: -1 });
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (made.querySelector("[type=submit][aria-busy]")) return;
    clearErrors(made);
    fill(general);
    if (!markUnreadable(made)) {
      await whileBusy(event.submitter ?? made, () => submit(event.submitter)).catch((error) => {
        // A live screen may have replaced the form meanwhile.
        if (!(error instanceof Problem) || !made.isConnected) return report(error);
        const unplaced = error.faults.filter((fault) => !markFault(made, fault));
        fill(
          general,
          unplaced.map((fault) => notice(fault.detail, "bad")),
        );
      });
    }
    showFirstError(made, general);
  };
  const oninput = (/** @type {Event} */ { target }) => {
    const field = target instanceof Element && target.closest("[data-field]:has(> .error)");
    if (field) clearErrors(field);
  };
  const made = h("form.stack", { novalidate: true, onsubmit, oninput }, general, children);
  return made;
}

/**
 * What the browser cannot read, such as `1e` for a number, would otherwise be sent as nothing.
 * @param {HTMLFormElement} within
 */
function markUnreadable(within) {
  const unreadable = [...within.querySelectorAll("input")].filter((input) => !input.validity.valid);
  for (const input of unreadable) mark(input.closest("[data-field]") ?? within, input.validationMessage);
  return unreadable.length > 0;
}

/** Mark the field with the longest path that the fault's starts with. @param {Element} within @param {Api["Fault"]} fault */
function markFault(within, fault) {
  // A set-up is the whole body of one request and the `contest` of another.
  const wanted = `${fault.field.replace(/^contest\./, "").toLowerCase()}.`;
  const [nearest] = [...within.querySelectorAll("[data-field]")]
    .map((element) => ({ element, path: paths.get(element)?.().toLowerCase() ?? "" }))
    .filter(({ path }) => path && (wanted.startsWith(`${path}.`) || wanted.startsWith(`${path}[`)))
    .sort((a, b) => b.path.length - a.path.length);
  if (nearest)
    mark(nearest.element, nearest.path.length + 1 === wanted.length ? reason(fault) : fault.detail);
  return Boolean(nearest);
}

/** @param {Element} field @param {string} text */
function mark(field, text) {
  const message = h("p.error", { id: uniqueId(), tabindex: -1 }, text);
  field.append(message);
  if (!field.matches(".field, .row.pair")) return;
  for (const control of field.querySelectorAll("input, select")) {
    control.ariaInvalid = "true";
    control.setAttribute("aria-describedby", message.id);
  }
}

/** @param {Element} within */
function clearErrors(within) {
  for (const message of within.querySelectorAll("p.error")) message.remove();
  for (const control of within.querySelectorAll("[aria-invalid]")) {
    control.ariaInvalid = null;
    control.removeAttribute("aria-describedby");
  }
}

/** @param {Element} within @param {HTMLElement} general */
function showFirstError(within, general) {
  for (const details of within.querySelectorAll("details:has(p.error)")) details.setAttribute("open", "");
  const first = general.hasChildNodes() ? general : within.querySelector("[aria-invalid], p.error");
  if (!(first instanceof HTMLElement)) return;
  first.focus({ preventScroll: true });
  first.scrollIntoView({ block: "center" });
}
