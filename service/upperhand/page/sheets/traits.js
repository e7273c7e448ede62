// The names of rulesets, attributes and levels, and of what is on a sheet, for labels.

import { ATTRIBUTE_NAMES, LEVELS } from "../core/facts.js";
import { count, signed } from "../core/format.js";

/** @typedef {"dice" | "cards" | "d20"} Ruleset */

/** @type {import("../ui/fields.js").Option[]} */
export const RULESETS = [
  ["dice", "Dice"],
  ["cards", "Cards"],
  ["d20", "d20"],
];

/** Strength for BP. @param {string} name */
export const everydayName = (name) =>
  Object.hasOwn(ATTRIBUTE_NAMES, name) ? ATTRIBUTE_NAMES[name][0] : undefined;

/** @param {number | string} level */
export const levelName = (level) => LEVELS[Number(level) - 1] ?? String(level);

/** BP for `Strength` or `bp`; any other name as it is. @param {string} name */
export function shortName(name) {
  const isCalled = (/** @type {string} */ other) => other.toLowerCase() === name.trim().toLowerCase();
  return Object.entries(ATTRIBUTE_NAMES).find((names) => names.flat().some(isCalled))?.[0] ?? name;
}

/** @param {Api["Sheet"]} sheet */
export const movesOf = ({ attacks = [], aids = [] }) => [
  ...attacks.map((attack) => attack.name ?? "Attack"),
  ...aids.map((aid) => aid.name ?? "Aid"),
];

/** The conditions that a contestant gives or enters with. @param {Api["Contestant"]} contestant */
export function conditionsOf({ attacks = [], aids = [], conditions = [] }) {
  const all = [...attacks.map((attack) => attack.inflicts), ...aids.map((aid) => aid.grants), ...conditions];
  return all.flatMap((condition) => condition?.name ?? []);
}

/** In d20 it is the least face of a d6. @param {number | null | undefined} recharge */
export function rechargeInWords(recharge, isD20 = false) {
  if (typeof recharge !== "number") return false;
  if (isD20) return `recharge ${recharge}${recharge < 6 ? "–6" : ""}`;
  return recharge ? `recharges for ${count(recharge, "round")}` : "once a round";
}

/** @param {number} uses @param {number} spent */
export const leftToday = (uses, spent) => `${Math.max(0, uses - spent)} of ${uses} left today`;

/** @param {string} head @param {Api["Attack"] | Api["Aid"]} move @param {unknown[]} own what only its kind has @param {boolean} isD20 */
function moveInBrief(head, { targets = 1, uses, per, spent, recharge, tax, spend, cost }, own, isD20) {
  const notes = [
    targets !== 1 && `${targets} targets`,
    ...own,
    typeof uses === "number" &&
      (per === "day" && spent ? leftToday(uses, spent) : `${uses} a ${per ?? "contest"}`),
    rechargeInWords(recharge, isD20),
    tax && `${tax} fatigue`,
    spend && `${cost ?? 1} ${spend}`,
  ].filter(Boolean);
  return `${head.trim()}${notes.length ? ` (${notes.join(", ")})` : ""}`;
}

/** "Breath 2d6 (all targets, ranged, Burning)". @param {Api["Attack"]} attack @param {boolean} isD20 */
function attackInBrief(attack, isD20) {
  const { name, dice, damage, kind, ranged, reputation, against, harms, inflicts } = attack;
  return moveInBrief(
    `${name ?? "Attack"} ${dice ?? damage ?? ""} ${kind ?? ""}`,
    attack,
    [
      typeof attack.ploy === "number" && `ploy +${attack.ploy}`,
      ranged && "ranged",
      reputation && "by reputation",
      against && `against ${against}`,
      harms && (harms === "next_roll" ? "hinders" : `harms ${harms}`),
      inflicts?.name,
    ],
    isD20,
  );
}

/** @param {Api["Aid"]} aid @param {boolean} isD20 */
function aidInBrief(aid, isD20) {
  const { name, dice, heals, revives, cures, grants } = aid;
  return moveInBrief(
    name ?? "Aid",
    aid,
    [
      (dice ?? heals) && `heals ${dice ?? heals}`,
      revives && "revives",
      cures && `cures ${cures}`,
      grants?.name,
    ],
    isD20,
  );
}

/** @param {readonly (string | Api["Ability"])[]} [abilities] */
export function abilityNames(abilities = []) {
  const names = abilities.map((each) => (typeof each === "string" ? each : (each.name ?? "An ability")));
  return [...new Set(names)];
}

/** "BE 24 · Sword +4 · Longsword 1d8+1 · armor 2". @param {Api["Sheet"]} sheet */
export function sheetInBrief(sheet) {
  const { attributes = {}, skills = {}, qualities = {}, powers = {}, attacks = [], aids = [] } = sheet;
  const isD20 = ["class", "ac", "hp", "hit_dice"].some((sign) => Object(sheet)[sign]);
  const level = (/** @type {any} */ trait) => levelName(trait?.level ?? trait);
  return [
    ...Object.entries(attributes).map(([name, value]) => value !== 10 && `${name} ${value}`),
    ...Object.entries(skills).map(([name, bonus]) => `${name} ${signed(bonus)}`),
    ...Object.entries({ ...qualities, ...powers }).map(([name, trait]) => `${name} ${level(trait)}`),
    ...attacks.map((attack) => attackInBrief(attack, isD20)),
    ...aids.map((aid) => aidInBrief(aid, isD20)),
    sheet.defense && `defends with ${sheet.defense}`,
    sheet.armor && `armor ${sheet.armor}`,
    ...abilityNames(sheet.abilities),
    ...Object.entries(sheet.pools ?? {}).map(([name, pool]) => `${name} ${Object(pool).size ?? pool}`),
    (sheet.actions ?? 1) !== 1 && `${sheet.actions} actions`,
  ]
    .filter(Boolean)
    .join(" · ");
}
