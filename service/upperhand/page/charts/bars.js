// Horizontal bars, each with its interval. They are plain text too, so they need no other description.

import { h } from "../core/dom.js";
import { percent, range } from "../core/format.js";

/**
 * @typedef {object} Bar
 * @property {import("../core/dom.js").Child} label
 * @property {number} value
 * @property {string} text the value in words
 * @property {string} [note]
 * @property {number[]} [interval]
 * @property {import("../core/dom.js").Props} [look]
 */

/** Bars start at 0, on a scale from `low` to `high`. @param {string} name @param {Bar[]} rows */
export function bars(name, rows, low = 0, high = 1) {
  const span = (/** @type {number} */ from, /** @type {number} */ to) => {
    const share = (/** @type {number} */ length) => `${(100 * length) / (high - low || 1)}%`;
    return { style: { left: share(Math.min(from, to) - low), width: share(Math.abs(to - from)) } };
  };
  const row = (/** @type {Bar} */ { label, value, text, note, interval, look }) =>
    h(
      "li",
      look,
      h("span.bar-label", label),
      h(
        "span.track",
        { "aria-hidden": "true" },
        h("span.bar", span(0, value)),
        low < 0 && h("span.zero", span(0, 0)),
        interval && h("span.whisker", span(interval[0], interval[1])),
      ),
      h("span.bar-value", h("strong", text), note && [" ", h("small", note)]),
    );
  return h("ul.bars", { "aria-label": name }, rows.map(row));
}

/** @param {string} label @param {{win_rate: number, interval: number[]}} estimate @param {Bar["look"]} look @returns {Bar} */
export function rateBar(label, { win_rate, interval }, look) {
  return { label, value: win_rate, text: percent(win_rate), note: range(interval), interval, look };
}
