// The party at one moment of a day: what each hero has left of health and of daily uses.

import { h } from "../core/dom.js";

/** @typedef {{label: string, left: number, unhurt: number, range?: number[], uses: Record<string, number>, notes: string[]}} Meter */

const short = (/** @type {number} */ value) => String(Number(value.toFixed(1)));

/** @param {Meter[]} heroes */
export function heroMeters(heroes) {
  const meter = (/** @type {Meter} */ { label, left, unhurt, range, uses, notes }) => {
    const share = (/** @type {number} */ points) =>
      `${100 * Math.max(0, Math.min(1, points / (unhurt || 1)))}%`;
    const [low, high] = range ?? [left, left];
    const slots = Object.keys(uses).filter((name) => /^Slot \d$/.test(name));
    const others = Object.keys(uses).filter((name) => !slots.includes(name));
    const daily = others.map((name) => `${name} ${short(uses[name])}`);
    if (slots.length > 0) daily.unshift(`Slots ${slots.map((name) => short(uses[name])).join("/")}`);
    return h(
      "li",
      h("div", h("strong", label), h("span", `${short(left)} of ${unhurt}`)),
      h(
        "span.track",
        { title: low < high && `${low} to ${high} in four days of five` },
        h("span.bar", { style: { width: share(left) } }),
        low < high && h("span.whisker", { style: { left: share(low), width: share(high - low) } }),
      ),
      [daily.join(" · "), ...notes].map((line) => line && h("small", line)),
    );
  };
  return heroes.length > 0 && h("ul.bars.heroes", heroes.map(meter));
}
