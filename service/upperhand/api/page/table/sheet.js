// A sheet as it stands: each trait with the damage and fatigue that it has taken.

import { h } from "../core/dom.js";
import { capital, minus, signed } from "../core/format.js";
import { EVERYDAY_NAMES, levelName } from "../sheets/traits.js";

/**
 * @typedef {Pick<Api["ContestantState"], "attributes" | "skills" | "qualities" | "powers" | "wounds" | "tracks" |
 *   "damage" | "fatigue" | "power_uses">} Traits
 */

/** @param {Record<string, number> | null | undefined} points @param {string} trait */
const pointsOf = (points, trait) => (points && Object.hasOwn(points, trait) ? points[trait] : 0);

/**
 * The traits that put someone out: the `vitals` in `dice`, both wound tracks in `cards`.
 * @param {Traits} sheet @param {string[]} vitals
 */
export function vitalBars(sheet, vitals) {
  if (!sheet.tracks) return vitals.map((trait) => vitalBar(sheet, trait, pointsOf(sheet.attributes, trait)));
  return Object.entries(sheet.tracks).map(([track, size]) =>
    vitalBar(sheet, track, size - pointsOf(sheet.wounds, track), size),
  );
}

/** @param {Traits} sheet */
export function traitLists(sheet) {
  const attribute = (/** @type {[string, number]} */ [name, value]) =>
    h("div", { title: EVERYDAY_NAMES.get(name) }, h("dt", name), h("dd", minus(value), losses(sheet, name)));
  const uses = (/** @type {string} */ name) =>
    sheet.power_uses && Object.hasOwn(sheet.power_uses, name) && `, ${sheet.power_uses[name]} left`;
  const others = [
    Object.entries(sheet.skills ?? {}).map(([name, bonus]) =>
      h("li", `${name} `, h("b", signed(bonus)), losses(sheet, name)),
    ),
    Object.entries(sheet.qualities ?? {}).map(([name, level]) =>
      h("li", `${name} `, h("b", levelName(level))),
    ),
    Object.entries(sheet.powers ?? {}).map(([name, level]) =>
      h("li.power", `${name} `, h("b", levelName(level)), uses(name)),
    ),
  ].flat();
  const attributes = Object.entries(sheet.attributes ?? {});
  return [
    attributes.length > 0 && h("dl.traits", attributes.map(attribute)),
    others.length > 0 && h("ul.skills", others),
  ];
}

export function lossLegend() {
  return h("p.legend", h("small.loss.damage", "−1"), "damage", h("small.loss.fatigue", "−1"), "fatigue");
}

/** @param {Traits} sheet @param {string} trait @param {number} left @param {number} [size] */
function vitalBar(sheet, trait, left, size) {
  const fatigue = pointsOf(sheet.fatigue, trait);
  const full = size ?? left + fatigue + pointsOf(sheet.damage, trait);
  const width = (/** @type {number} */ points) => ({ style: { width: `${(100 * points) / (full || 1)}%` } });
  const parts = [
    h("span.left", width(left)),
    h("span.tired", width(fatigue)),
    h("span.lost", width(full - left - fatigue)),
  ];
  return h(
    "div.vital",
    h("span.vital-name", capital(trait)),
    h("span.gauge", { "aria-hidden": "true" }, parts),
    h("span.vital-value", h("b", left), ` of ${full}`, size !== undefined && losses(sheet, trait)),
  );
}

/** @param {Traits} sheet @param {string} trait */
function losses(sheet, trait) {
  return /** @type {const} */ (["damage", "fatigue"]).map((kind) => {
    const points = pointsOf(sheet[kind], trait);
    return (
      points > 0 &&
      h("small.loss", { class: kind, title: `${points} ${kind}` }, `−${points}`, h("span.unseen", ` ${kind}`))
    );
  });
}
