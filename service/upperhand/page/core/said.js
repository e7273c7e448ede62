// What the server has said, for every part of the open screen. Each write asks again, and so does a return to
// the tab, so no part keeps a copy of its own or needs telling of a change.

import { isAbort, Problem } from "./api.js";
import { coalesced } from "./pacing.js";

const LOOK_MS = 10_000;

/** How to ask again, by the element that shows the answer. @type {Map<Element, () => Promise<unknown>>} */
const parts = new Map();

/** For a part that does its own reading. @param {Element} element @param {() => Promise<unknown>} reread */
export const keepFresh = (element, reread) => void parts.set(element, reread);

/** The screen is giving way to another. */
export const forgetSaid = () => parts.clear();

/**
 * Show an answer now, and again whenever it has changed. What this gives asks again at once.
 * @template Answer
 * @param {Element} element @param {() => Promise<Answer>} read @param {(answer: Answer) => unknown} show
 */
export async function keepShown(element, read, show) {
  /** @type {string | undefined} */
  let said;
  const refresh = coalesced(async () => {
    const answer = await read();
    if (JSON.stringify(answer) === said) return;
    await show(answer);
    said = JSON.stringify(answer);
  });
  keepFresh(element, refresh);
  await refresh();
  return refresh;
}

/** No event tells of some changes that others make, so they are looked for. @param {() => Promise<unknown>} refresh @param {AbortSignal} signal */
export function lookNowAndThen(refresh, signal) {
  const timer = setInterval(() => document.hidden || attempt(refresh), LOOK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

export function refreshSaid() {
  for (const [element, reread] of parts) if (element.isConnected) attempt(reread);
}

/** What cannot be read just now stays as it was last said. @param {() => Promise<unknown>} reread */
function attempt(reread) {
  reread().catch((error) => error instanceof Problem || isAbort(error) || reportError(error));
}

addEventListener("stored", refreshSaid);
addEventListener("reconnected", refreshSaid);
document.addEventListener("visibilitychange", () => document.hidden || refreshSaid());
