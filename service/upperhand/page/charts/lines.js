// Win rates, or another measure, as lines. The SVG stretches to any width; labels and marks are HTML, so they keep their size.

import { h, svg } from "../core/dom.js";
import { percent } from "../core/format.js";

/** @typedef {{x: number, y: number, interval?: number[]}} Point */
/** @typedef {{points: Point[], look: import("../core/dom.js").Props, filled?: boolean}} Series */

const RULES = [1, 0.75, 0.5, 0.25, 0];
const RATES = { top: 1, shown: (/** @type {number} */ rate) => percent(rate, 0) };
const MOST_TICKS = 8;

/**
 * `place` gives the props that put a mark of the caller's at a point of `plot`.
 * @param {{label: string, from: number, to: number, series: Series[], scale?: typeof RATES}} options
 */
export function lineChart({ label, from, to, series, scale: { top, shown } = RATES }) {
  const across = (/** @type {number} */ x) => (to === from ? 50 : (100 * (x - from)) / (to - from));
  const pair = (/** @type {number} */ x, /** @type {number} */ y) =>
    `${across(x).toFixed(2)},${(100 - (100 * y) / top).toFixed(2)}`;
  const place = (/** @type {number} */ x, y = 0) => ({
    style: { left: `${across(x)}%`, bottom: `${(100 * y) / top}%` },
  });

  const drawn = (/** @type {Series} */ { points, look, filled }) => {
    const line = points.map(({ x, y }) => pair(x, y));
    const edge = (/** @type {number} */ end) =>
      points.map(({ x, y, interval }) => pair(x, interval?.[end] ?? y));
    const area = filled ? [pair(from, 0), ...line, pair(to, 0)] : [...edge(0), ...edge(1).reverse()];
    return svg(
      "g",
      look,
      svg("polygon", { points: area.join(" ") }),
      svg("polyline", { points: line.join(" ") }),
    );
  };
  const rules = RULES.map((share) =>
    h(
      "span.rule",
      { style: { bottom: `${100 * share}%` }, "aria-hidden": "true" },
      h("span", shown(share * top)),
    ),
  );
  const picture = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label };
  const plot = h("div.plot", rules, svg("svg", picture, series.map(drawn)));
  const ticks = ticksOf(from, to).map((x) => h("span", { style: { left: `${across(x)}%` } }, x));
  return { element: h("div.lines", plot, h("div.ticks", { "aria-hidden": "true" }, ticks)), plot, place };
}

/** Whole numbers at a round step. @param {number} from @param {number} to */
function ticksOf(from, to) {
  const rough = Math.max(1, (to - from) / MOST_TICKS);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(from / step) * step;
  return Array.from({ length: Math.floor((to - first) / step) + 1 }, (_, index) => first + index * step);
}
