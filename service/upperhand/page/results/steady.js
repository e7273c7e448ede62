// Redrawing a running job's result without taking anything from under the user's hand.

import { refill } from "../core/dom.js";

/** @typedef {import("../core/dom.js").Child} Child */

/**
 * Gives a way to refill `element`. It waits for a press to end, and keeps what is scrolled and what has the
 * focus, which an element whose label changes names by `data-place`.
 * @param {HTMLElement} element @param {AbortSignal} signal
 */
export function steadily(element, signal) {
  /** @type {Child} */
  let shown;
  let released = Promise.resolve();
  element.addEventListener("pointerdown", () => {
    released = new Promise((resolve) => {
      // The click comes just after the release.
      for (const type of ["pointerup", "pointercancel"])
        addEventListener(type, () => setTimeout(resolve, 50), { once: true, signal });
    });
  });
  const scrollers = () => [...element.querySelectorAll(".scroller")];
  return async (/** @type {Child} */ content) => {
    if (content === shown) return;
    await released;
    const offsets = scrollers().map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]);
    const place = document.activeElement?.getAttribute("data-place");
    refill(element, (shown = content));
    scrollers().forEach(
      (scroller, index) => offsets[index] && scroller.scrollTo(offsets[index][0], offsets[index][1]),
    );
    const twin = [...element.querySelectorAll("[data-place]")].find(
      (each) => each.getAttribute("data-place") === place,
    );
    if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  };
}
