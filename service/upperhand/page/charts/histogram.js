// How many rounds the trials took.

import { h } from "../core/dom.js";
import { count, percent } from "../core/format.js";

const MOST_COLUMNS = 32;
const MOST_LABELS = 12;
/** Rarer lengths at either end are left off, or one freak fight would squeeze all the rest. */
const LEAST_SHARE = 0.0005;

/** @param {Api["Rounds"]} rounds @param {number[]} usual the range that is drawn stronger */
export function histogram(rounds, usual) {
  const [usualLow, usualHigh] = usual;
  const counts = Object.entries(rounds.histogram).map(([length, trials]) => [Number(length), trials]);
  const total = counts.reduce((sum, [, trials]) => sum + trials, 0);
  const seen = counts.filter(([, trials]) => trials / total >= LEAST_SHARE).map(([length]) => length);
  const [first, last] = [Math.min(...seen), Math.max(...seen)];
  const width = Math.ceil((last - first + 1) / MOST_COLUMNS);
  const shares = Array(Math.floor((last - first) / width) + 1).fill(0);
  for (const [length, trials] of counts) {
    if (length >= first && length <= last) shares[Math.floor((length - first) / width)] += trials / total;
  }
  const tallest = Math.max(...shares);
  const labelEvery = Math.ceil(shares.length / MOST_LABELS);
  const column = (/** @type {number} */ share, /** @type {number} */ index) => {
    const from = first + index * width;
    const length = width === 1 ? count(from, "round") : `${from} to ${from + width - 1} rounds`;
    return h(
      "div.column",
      {
        title: `${length}: ${percent(share)}`,
        class: from + width > usualLow && from <= usualHigh && "usual",
      },
      h(
        "span.bar",
        { style: { height: `${(100 * share) / tallest}%` } },
        share === tallest && h("b", percent(share, 0)),
      ),
      h("span.tick", index % labelEvery === 0 && from),
    );
  };
  const label = `Half of the trials end within ${count(rounds.median, "round")}; most take ${usualLow} to ${usualHigh}.`;
  return h("div.histogram", { role: "img", "aria-label": label }, shares.map(column));
}
