// What only a d20 result has: who dies, and the slots and pools that are spent.

import { bars } from "../charts/bars.js";
import { h } from "../core/dom.js";
import { percent } from "../core/format.js";
import { castOf } from "../table/cast.js";
import { panel, stackedPanel } from "../ui/blocks.js";

/** @param {Api["SimulationResult"]} result */
export function d20Panels(result) {
  const halves = [deaths(result), spending(result)].filter(Boolean);
  return halves.length > 0 && h("div.halves", halves);
}

/** @param {Api["SimulationResult"]} result */
function deaths(result) {
  const cast = castOf(result);
  const rows = result.contestants.flatMap(({ id, died_rate: value }) =>
    typeof value === "number"
      ? { label: cast.name(id), look: cast.tint(id), value, text: percent(value) }
      : [],
  );
  const summary = (/** @type {Api["SideResult"]} */ { name, any_died_rate: rate }) =>
    typeof rate === "number" && h("li", `${name}: a hero dies in ${percent(rate)} of fights.`);
  return (
    rows.length > 0 &&
    stackedPanel("Who dies", bars("Chance of dying", rows), h("ul.muted.foot", result.sides.map(summary)))
  );
}

/** @param {Api["SimulationResult"]} result */
function spending(result) {
  const cast = castOf(result);
  const copies = new Set(result.groups?.flatMap((group) => group.copies ?? []));
  const spenders = [...result.contestants.filter(({ id }) => !copies.has(id)), ...(result.groups ?? [])];
  const rows = spenders.flatMap(({ id, label, spent }) => {
    const pools = Object.entries(spent ?? {}).filter(([, points]) => points >= 0.05);
    const each = pools.map(([pool, points]) => h("li", `${pool}: `, h("b", points.toFixed(1))));
    return each.length ? h("li", h("strong", label ?? cast.name(id)), h("ul.skills", each)) : [];
  });
  return rows.length > 0 && panel("What they spend, on average", h("ul.stack", rows));
}
