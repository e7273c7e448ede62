// What only a d20 result has: who dies, and the slots and pools that are spent.

import { bars } from "../charts/bars.js";
import { h } from "../core/dom.js";
import { percent } from "../core/format.js";
import { castOf } from "../table/cast.js";
import { dataTable, panel, stackedPanel } from "../ui/blocks.js";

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
  const rows = result.contestants.flatMap(({ id, spent }) =>
    Object.entries(spent ?? {})
      .filter(([, points]) => points >= 0.05)
      .map(([pool, points]) => [[pool, " ", h("small", cast.name(id))], points.toFixed(1)]),
  );
  return (
    rows.length > 0 &&
    panel("What they spend, on average", dataTable("Slots and pools spent", ["Slot or pool", "Spent"], rows))
  );
}
