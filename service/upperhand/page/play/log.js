// The log of a live contest, newest first.

import { h, redraw } from "../core/dom.js";
import { castOf } from "../table/cast.js";
import { logLine, takenBackIn } from "../table/log.js";
import { panel } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";

/** Lines are only added, so a screen reader reads out just what is new. @param {import("./feed.js").LiveContest} contest */
export function liveLog(contest) {
  const [list, foot] = [h("ol.log"), h("div.actions")];
  /** @type {Map<Api["Event"], HTMLElement>} */
  const lines = new Map();
  const update = () => {
    const { events, state } = contest;
    const [cast, kept, isTakenBack] = [castOf(state), new Set(events), takenBackIn(events)];
    for (const [event, line] of lines) {
      if (kept.has(event)) continue;
      line.remove();
      lines.delete(event);
    }
    /** @type {HTMLElement | null} */
    let older = null;
    for (const event of events) {
      /** @type {HTMLElement} */
      const line = lines.get(event) ?? list.insertBefore(h("li", logLine(event, cast)), older);
      line.classList.toggle("taken-back", isTakenBack(event));
      lines.set(event, (older = line));
    }
    const hasMore = events[0].seq > 1;
    redraw(
      foot,
      hasMore,
      () => hasMore && button("Show earlier", () => contest.readEarlier(), { kind: "quiet" }),
    );
  };
  const scroller = h(
    "div.scroller.tall",
    { role: "log", tabindex: 0, "aria-label": "Latest events" },
    list,
    foot,
  );
  return { element: panel("Log", scroller), update };
}
