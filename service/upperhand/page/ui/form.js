// Forms that show each of the API's errors at the field it names.

import { Problem } from "../core/api.js";
import { fill, h, uniqueId } from "../core/dom.js";
import { capital, reason } from "../core/format.js";
import { pathWords } from "../core/wording.js";
import { notice } from "./blocks.js";
import { whileBusy } from "./buttons.js";
import { updateLive } from "./live.js";
import { removeOnceOnline, report } from "./toast.js";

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
  let isOneFault = false;
  const markAll = (/** @type {Api["Fault"][]} */ faults) => {
    const notices = faults.filter((fault) => !markFault(made, fault)).map(unplacedNotice);
    isOneFault = faults.length === 1;
    fill(general, notices);
    return notices;
  };
  /** For a form that opens with these faults in it. */
  const showFaults = (/** @type {Api["Fault"][]} */ faults) => {
    if (!markUnreadable(made)) markAll(faults);
    showFirstError(made, general);
  };
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    if (made.querySelector("[type=submit][aria-busy]")) return;
    clearErrors(made);
    fill(general);
    isOneFault = false;
    if (!markUnreadable(made)) {
      await whileBusy(event.submitter ?? made, () => submit(event.submitter)).catch((error) => {
        // A live screen may have replaced the form meanwhile.
        if (!(error instanceof Problem) || !made.isConnected) return report(error);
        const notices = markAll(error.faults);
        if (error.status === 0) removeOnceOnline(notices[0]);
      });
    }
    showFirstError(made, general);
  };
  const oninput = (/** @type {Event} */ { target }) => {
    const field = target instanceof Element && target.closest("[data-field]:has(> .error)");
    // The mend of a refusal may lie in any field, so the next edit ends it.
    if (isOneFault) clearErrors(made);
    else if (field) clearErrors(field);
    isOneFault = false;
    fill(general);
    for (const input of made.querySelectorAll("input.unreadable:valid")) clearErrors(fieldOf(input));
    updateLive(made);
  };
  const onchange = (/** @type {Event} */ { target }) =>
    target instanceof HTMLInputElement && target.value && markInput(target);
  const made = h("form.stack", { novalidate: true, onsubmit, oninput, onchange }, general, children);
  return Object.assign(made, { showFaults });
}

/** Mark what cannot be sent as it is typed, and say whether there was any. @param {Element} within */
export function markUnreadable(within) {
  return [...within.querySelectorAll("input")].filter(markInput).length > 0;
}

/** The element that stands for a path, or for the most of it. @param {Element} within @param {string} path */
export function fieldAt(within, path) {
  const wanted = `${path.toLowerCase()}.`;
  return [...within.querySelectorAll("[data-field]")]
    .map((element) => ({ element, path: paths.get(element)?.().toLowerCase() ?? "" }))
    .filter(({ path }) => path && (wanted.startsWith(`${path}.`) || wanted.startsWith(`${path}[`)))
    .sort((a, b) => b.path.length - a.path.length)[0]?.element;
}

/** Unfold the way to an element, and put the keyboard on it. @param {Element} element @param {ScrollLogicalPosition} [block] */
export function reveal(element, block = "center") {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  const control = element.querySelector("input, select, button") ?? element;
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  element.scrollIntoView({ block });
}

/** Change a field as typing would, in plain sight. @param {Element} field @param {string} text */
export function typeInto(field, text) {
  const input = field.querySelector("input");
  if (!input || input.value === text) return;
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {Element} control */
const fieldOf = (control) => control.closest("[data-field]") ?? control;

/** @param {HTMLInputElement} input */
function markInput(input) {
  if (input.validity.valid) return false;
  clearErrors(fieldOf(input));
  mark(fieldOf(input), input.validationMessage);
  input.classList.add("unreadable");
  return true;
}

/** @param {Element} within @param {Api["Fault"]} fault */
function markFault(within, fault) {
  const field = fieldAt(within, fault.field);
  if (!field) return false;
  // At a group of fields, it says which part of it is meant.
  const part = field.matches(".field, .pair")
    ? ""
    : fault.field.slice(paths.get(field)?.().length).replace(/^(\[\d+\])?\.?/, "");
  mark(field, part ? `${capital(pathWords(part))}: ${reason(fault)}` : reason(fault));
  return true;
}

/** With no field to stand at, it says in words which one it is about. @param {Api["Fault"]} fault */
function unplacedNotice(fault) {
  const place = fault.field && h("strong", `${capital(pathWords(fault.field))}: `);
  return notice([place, reason(fault)], "bad");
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
    control.classList.remove("unreadable");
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
