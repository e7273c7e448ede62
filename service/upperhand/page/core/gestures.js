// One gesture is one move. The second half of a double tap would land on whatever the first half drew.

const DOUBLE_PRESS_MS = 500;

let lastPress = -Infinity;
/** @type {Element | null} */
let lastPressed = null;
/** When Enter was last pressed, if nothing else has been done since, and whether that stored something. */
let enter = { at: -Infinity, hasStored: false };

export function watchGestures() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
  for (const type of ["input", "pointerdown"]) addEventListener(type, forgetEnter, { capture: true });
}

/** If a press has just asked for something to be stored, ignore the presses that follow hard on it. */
export function holdPresses() {
  enter.hasStored = true;
  const left = lastPress + DOUBLE_PRESS_MS - performance.now();
  if (left > 0) hold(document.body, left);
}

/** A part of the screen has changed by someone else's doing, so a press that is on its way was meant for what was there. @param {Element} part */
export const holdPressesOn = (part) => hold(part, DOUBLE_PRESS_MS);

/** @param {Element} element @param {number} ms */
function hold(element, ms) {
  if (element.ariaDisabled) return;
  element.ariaDisabled = "true";
  setTimeout(() => (element.ariaDisabled = null), ms);
}

/** @param {MouseEvent} event */
function onClick(event) {
  const isByPointer = event.detail > 0;
  const control = isByPointer && event.target instanceof Element && event.target.closest("button, a, input");
  if (!control) return;
  const hasSlipped = event.detail > 1 && control !== lastPressed && control.matches("button");
  if (control.closest("[aria-disabled=true]") || hasSlipped) {
    event.preventDefault();
    event.stopPropagation();
  } else [lastPress, lastPressed] = [performance.now(), control];
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.key !== "Enter") return forgetEnter();
  const isSecond = enter.hasStored && event.timeStamp - enter.at < DOUBLE_PRESS_MS;
  if (event.repeat || isSecond) event.preventDefault();
  else enter = { at: event.timeStamp, hasStored: false };
}

function forgetEnter() {
  enter = { at: -Infinity, hasStored: false };
}
