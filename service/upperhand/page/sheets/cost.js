// A sheet's cost in points, kept up to date as it is typed.

import { ask, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { SHEET_KEYS } from "../core/facts.js";
import { count, minus, reason, signed } from "../core/format.js";
import { coalesced, debounced } from "../core/pacing.js";
import { notice } from "../ui/blocks.js";
import { report } from "../ui/toast.js";

const TYPING_MS = 250;

/** @type {WeakMap<object, Promise<Api["Cost"]>>} */
const blankSheets = new WeakMap();

/** Asked once for all the sheets on a screen. @param {Api["World"]} world */
export async function attributesIn(world) {
  const cost = blankSheets.get(world) ?? ask("/v1/sheets/cost", withoutUnnamed({ world, character: {} }));
  blankSheets.set(world, cost);
  return /** @type {string[]} */ ((await cost).attributes);
}

/** A contestant less what is said of its part in a contest. @param {object} contestant @returns {Api["Sheet"]} */
export function sheetOf(contestant) {
  return Object.fromEntries(Object.entries(contestant).filter(([key]) => SHEET_KEYS.includes(key)));
}

/** A row that is yet to be named has no price, and is marked when the form is sent. @param {object} request */
export function withoutUnnamed(request) {
  return JSON.parse(
    JSON.stringify(request, (key, value) => (key.trim() || value === request ? value : undefined)),
  );
}

/**
 * `total` is a small badge, `remarks` says what is wrong with the sheet, and `items` spells out the sum.
 * @param {() => Api["SheetInWorld"]} request
 */
export function costMeter(request) {
  const total = h("output.cost", { "aria-label": "Point cost" }, "…");
  const remarks = h("div.stack.remarks");
  const items = h("dl.ledger");
  const price = coalesced(async () => {
    try {
      /** @type {Api["Cost"]} */
      const cost = await ask("/v1/sheets/cost", withoutUnnamed(request()));
      fill(
        total,
        cost.budget === null
          ? count(cost.total, "point")
          : `${minus(cost.total)} of ${count(cost.budget, "point")}`,
      );
      total.classList.toggle("over", cost.violations.length > 0);
      fill(
        remarks,
        cost.violations.map((violation) => notice(reason(violation))),
      );
      fill(
        items,
        cost.items.map((item) => h("div", h("dt", item.name), h("dd", signed(item.cost)))),
      );
    } catch (error) {
      if (!(error instanceof Problem)) return report(error);
      fill(total, "No price");
      total.classList.add("over");
      fill(remarks, notice(reason(error.faults[0])));
      fill(items);
    }
  });
  return { total, remarks, items, price, update: debounced(TYPING_MS, price) };
}
