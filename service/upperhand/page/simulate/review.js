// What a set-up is taken to mean, and what is probably not meant, said as it is typed, each with its edit.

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
  const review = async () => {
    /** @type {Api["Review"]} */
    const { notices, choices = [] } = await ask("/v1/reviews", withoutUnnamed(asRequest(setup)));
    return { notices, choices: choices.map(({ overrule, ...rest }) => ({ ...rest, mend: overrule })) };
  };

  // The set-up may have changed since the mend was offered, and its paths with it.
  const apply = async (/** @type {string} */ text) => {
    const { notices, choices } = await review();
    const mend = [...notices, ...choices].find((each) => each.text === text)?.mend;
    if (!mend) return read();
    return changeDraft({ setup: withEdits(setup, mend.edits), edited: true }, `Done: ${mend.label}.`);
  };
  const choice = (/** @type {Omit<Api["Notice"], "code">} */ { text, mend }) =>
    h(
      "div.actions",
      h("span.muted", text),
      mend && button(mend.label, () => apply(text), { kind: "quiet", once: true }),
    );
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
    const none = { notices: [], choices: [] };
    const found = await review().catch((error) => (error instanceof Problem || report(error), none));
    const [more, others] = [found.notices.slice(SHOWN), found.choices.slice(SHOWN)];
    redraw(element, found, () => [
      found.notices.slice(0, SHOWN).map(line),
      more.length > 0 && fold(`${more.length} more`, more.map(line)),
      found.choices.slice(0, SHOWN).map(choice),
      others.length > 0 && fold(`${others.length} more taken as meant`, others.map(choice)),
    ]);
  });
  void read();
  return { element, refresh: debounced(TYPING_MS, read) };
}
