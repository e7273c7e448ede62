// What is legal in a set-up but probably not what was meant, said as it is typed, each with its mend.

import { ask, Problem } from "../core/api.js";
import { h, redraw } from "../core/dom.js";
import { reason } from "../core/format.js";
import { coalesced, debounced } from "../core/pacing.js";
import { withoutUnnamed } from "../sheets/cost.js";
import { fold, notice } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { fieldAt, reveal } from "../ui/form.js";
import { report } from "../ui/toast.js";
import { changeDraft } from "./draft.js";
import { asRequest, withEdits } from "./written.js";

const TYPING_MS = 700;
const SHOWN = 3;

/** @param {import("./draft.js").Draft} draft */
export function reviewPanel({ setup }) {
  const element = h("div.stack.review", { role: "status", "aria-label": "Warnings" });
  const notices = async () =>
    /** @type {Api["Review"]} */ (await ask("/v1/reviews", withoutUnnamed(asRequest(setup)))).notices;

  // The set-up may have changed since the mend was offered, and its paths with it.
  const apply = async (/** @type {string} */ text) => {
    const mend = (await notices()).find((each) => each.text === text)?.mend;
    if (!mend) return read();
    return changeDraft({ setup: withEdits(setup, mend.edits), edited: true }, `Done: ${mend.label}.`);
  };
  const line = (/** @type {Api["Notice"]} */ { text, field, mend }) => {
    const show = () => {
      const place = fieldAt(element.closest("form") ?? element, `setup.${field}`);
      if (place) reveal(place);
    };
    const mender = mend && button(mend.label, () => apply(text), { icon: "check", once: true });
    return notice([
      h("p", reason({ detail: text })),
      h("div.actions", mender, button("Show me", show, { kind: "quiet" })),
    ]);
  };
  const read = coalesced(async () => {
    // A set-up that is refused says why when it is sent.
    const found = await notices().catch((error) => (error instanceof Problem || report(error), []));
    const more = found.slice(SHOWN);
    redraw(element, found, () => [
      found.slice(0, SHOWN).map(line),
      more.length > 0 && fold(`${more.length} more`, more.map(line)),
    ]);
  });
  void read();
  return { element, refresh: debounced(TYPING_MS, read) };
}
