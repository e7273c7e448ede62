// A d20 sheet as a stat block. The server words it.

import { ask, Problem } from "../core/api.js";
import { fill, h, redraw } from "../core/dom.js";
import { capital, reason, signed } from "../core/format.js";
import { coalesced, debounced } from "../core/pacing.js";
import { pathWords } from "../core/wording.js";
import { updateLive } from "../ui/live.js";
import { report } from "../ui/toast.js";
import { sheetOf, withoutUnnamed } from "./cost.js";

const TYPING_MS = 250;
/** A block whose traits and moves take more letters than this folds them to their names. */
const OPEN_LETTERS = 400;

/**
 * It follows `sheet` whenever `update` is called. `printout` is the last that the server gave.
 * @param {() => object} sheet a sheet or a contestant @param {{whole?: boolean}} [options] `whole` starts unfolded
 */
export function statBlock(sheet, { whole } = {}) {
  const [block, remark] = [h("div"), h("p.muted.remark", { role: "status" })];
  /** @type {Api["Printout"] | undefined} */
  let last;
  const read = coalesced(async () => {
    try {
      /** @type {Api["Printout"]} */
      const printout = await ask("/v1/sheets/printout", withoutUnnamed(sheetOf(sheet())));
      last = printout;
      updateLive(block.closest("form") ?? block);
      redraw(block, printout, () => printed(printout, whole));
      fill(remark);
    } catch (error) {
      if (!(error instanceof Problem)) return report(error);
      const [fault] = error.faults;
      fill(remark, fault.field.includes(".") && `${capital(pathWords(fault.field))}: `, reason(fault));
    }
    block.classList.toggle("outdated", remark.hasChildNodes());
  });
  void read();
  return {
    element: h("div.printout", block, remark),
    update: debounced(TYPING_MS, read),
    printout: () => last,
  };
}

/** @param {Api["Printout"]} printout @param {boolean} [whole] */
function printed({ kind, numbers, scores, defences, sections, unplayed }, whole) {
  const fact = (/** @type {Api["PrintedLine"]} */ { name, text }) =>
    h("div", h("dt", name), " ", h("dd", text));
  const score = (/** @type {Api["PrintedScore"]} */ { name, score, modifier }) =>
    h("div", h("dt", name), h("dd", score, " ", h("small", signed(modifier))));
  const body = sections.map(({ title, lines }) => [
    h("p.part", title),
    lines.map(({ name, text }) => h("p", h("b", `${name}.`), " ", text)),
  ]);
  const names = sections.flatMap(({ lines }) => lines.map(({ name }) => name.replace(/ \(.*/, "")));
  const letters = sections.flatMap(({ lines }) => lines).reduce((sum, { text }) => sum + text.length, 0);
  return h(
    "div.stat-block",
    kind && h("p.kind", kind),
    h("dl.numbers", numbers.map(fact)),
    h("dl.scores", scores.map(score)),
    defences.length > 0 && h("dl.defences", defences.map(fact)),
    letters > OPEN_LETTERS
      ? h(
          "details.fold",
          { open: whole },
          h(
            "summary",
            h("span", "Traits and moves"),
            " ",
            h("small.folded", [...new Set(names)].join(" · ")),
          ),
          body,
        )
      : body,
    unplayed.length > 0 && h("p.unplayed", h("b", "Not played:"), " ", unplayed.join("; ")),
  );
}
