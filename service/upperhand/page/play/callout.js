// Says that something waits for this user, for as long as it is out of their sight.

import { h, redraw } from "../core/dom.js";
import { button } from "../ui/buttons.js";

/** The bars at the top and the foot of a phone hide so much of the page. */
const COVERED = "-64px 0px -72px 0px";

/** @param {AbortSignal} signal */
export function callout(signal) {
  const element = h("div.toasts.callout", { role: "status" });
  /** @type {Element | null} */
  let target = null;
  let [text, isSeen] = ["", true];
  const draw = () => {
    const show = () => target?.scrollIntoView({ block: "center" });
    redraw(element, [text, isSeen], () => !isSeen && button(text, show, { kind: "primary" }));
  };
  const watcher = new IntersectionObserver(
    (entries) => {
      isSeen = entries[entries.length - 1].isIntersecting;
      draw();
    },
    { rootMargin: COVERED },
  );
  signal.addEventListener("abort", () => watcher.disconnect());

  /** @param {Element | null} waiting @param {string} words */
  function point(waiting, words) {
    text = words;
    if (waiting !== target) {
      watcher.disconnect();
      [target, isSeen] = [waiting, true];
      if (target) watcher.observe(target);
    }
    draw();
  }
  return { element, point };
}
