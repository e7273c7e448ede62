// A sheet as it stands: each trait with the damage and fatigue that it has taken.

import { h } from "../core/dom.js";
import { capital, minus, signed } from "../core/format.js";
import { everydayName, levelName } from "../sheets/traits.js";

/**
 * @typedef {Pick<Api["ContestantState"], "attributes" | "skills" | "qualities" | "powers" | "wounds" | "tracks" |
 *   "damage" | "fatigue" | "power_uses" | "unhurt" | "armor" | "actions" | "move_uses" | "recharging"> &
 *   Partial<Pick<Api["ContestantState"], "hp" | "max_hp" | "ac" | "legendary_left" | "has_reacted" | "death_saves">> &
 *   Pick<Api["Sheet"], "pools">} Traits
 */

/** @param {Record<string, number> | null | undefined} points @param {string} trait */
const pointsOf = (points, trait) => (points && Object.hasOwn(points, trait) ? points[trait] : 0);

/**
 * The traits that put someone out: the `vitals` in `dice`, both wound tracks in `cards`, hit points in `d20`.
 * @param {Traits} sheet @param {string[]} vitals
 */
export function vitalBars(sheet, vitals) {
  if (typeof sheet.hp === "number")
    return [vitalBar({}, "HP", sheet.hp, sheet.max_hp ?? sheet.hp), deathSaves(sheet)];
  if (!sheet.tracks) return vitals.map((trait) => vitalBar(sheet, trait, pointsOf(sheet.attributes, trait)));
  return Object.entries(sheet.tracks).map(([track, size]) =>
    vitalBar(sheet, track, size - pointsOf(sheet.wounds, track), size),
  );
}

/** @param {Traits} sheet */
function deathSaves({ death_saves: saves }) {
  if (!saves) return null;
  if (saves.stable) return h("p.death-saves", "Stable");
  return h(
    "p.death-saves",
    "Death saves: ",
    h("b.saved", `${saves.successes} saved`),
    ", ",
    h("b.failed", `${saves.failures} failed`),
  );
}

/** @param {Traits} sheet */
export function traitLists(sheet) {
  const attribute = (/** @type {[string, number]} */ [name, value]) =>
    h("div", { title: everydayName(name) }, h("dt", name), h("dd", minus(value), losses(sheet, name)));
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
    typeof sheet.ac === "number" ? h("li", "AC ", h("b", sheet.ac)) : [],
    sheet.armor ? h("li", "Armor ", h("b", sheet.armor)) : [],
    (sheet.actions ?? 1) > 1 ? h("li", h("b", sheet.actions), " actions") : [],
    limitedMoves(sheet),
    Object.entries(sheet.pools ?? {}).map(([name, pool]) =>
      h(
        "li",
        `${name}${/\d$/.test(name) ? ":" : ""} `,
        h("b", typeof pool === "number" ? pool : pool.size - (pool.spent ?? 0)),
      ),
    ),
    typeof sheet.legendary_left === "number"
      ? h("li", "Legendary actions ", h("b", sheet.legendary_left))
      : [],
    sheet.has_reacted ? h("li", "Reaction ", h("b", "used")) : [],
  ].flat();
  const attributes = Object.entries(sheet.attributes ?? {});
  return [
    attributes.length > 0 && h("dl.traits", attributes.map(attribute)),
    others.length > 0 && h("ul.skills", others),
  ];
}

/**
 * What is left of the vital, unless the sheet is hidden.
 * @param {Traits} sheet @param {string} vital
 */
export function vitalOf(sheet, vital) {
  if (typeof sheet.hp === "number") return { left: sheet.hp, full: sheet.max_hp ?? sheet.hp };
  if (sheet.tracks)
    return { left: sheet.tracks[vital] - pointsOf(sheet.wounds, vital), full: sheet.tracks[vital] };
  if (!sheet.attributes) return null;
  const left = pointsOf({ ...sheet.skills, ...sheet.attributes }, vital);
  return { left, full: unhurt(sheet, vital, left) };
}

/** Someone may have entered hurt, with less than they have lost here. @param {Traits} sheet @param {string} trait @param {number} left */
function unhurt(sheet, trait, left) {
  const entered = left + pointsOf(sheet.fatigue, trait) + pointsOf(sheet.damage, trait);
  return Math.max(pointsOf(sheet.unhurt, trait), entered);
}

/** The moves that run out or recharge. @param {Traits} sheet */
function limitedMoves({ move_uses = {}, recharging = {} }) {
  return Object.keys({ ...move_uses, ...recharging }).map((name) => {
    const uses = Object.hasOwn(move_uses, name) ? move_uses[name] : null;
    const ready = uses !== 0 && pointsOf(recharging, name);
    const notes = [uses !== null && (uses ? `${uses} left` : "used up"), ready && `ready in round ${ready}`];
    return h("li", `${name} `, h("b", notes.filter(Boolean).join(", ")));
  });
}

export function lossLegend() {
  return h("p.legend", h("small.loss.damage", "−1"), "damage", h("small.loss.fatigue", "−1"), "fatigue");
}

/** @param {Traits} sheet @param {string} trait @param {number} left @param {number} [size] */
function vitalBar(sheet, trait, left, size) {
  const fatigue = pointsOf(sheet.fatigue, trait);
  const full = size ?? unhurt(sheet, trait, left);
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
