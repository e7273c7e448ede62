// The names of rulesets, attributes and levels, for labels.

/** @type {import("../ui/fields.js").Option[]} */
export const RULESETS = [
  ["dice", "Dice"],
  ["cards", "Cards"],
];

export const LEVELS = ["Terrible", "Inferior", "Poor", "Average", "Good", "Superior", "Excellent"];

export const EVERYDAY_NAMES = new Map([
  ["BP", "Strength"],
  ["BS", "Dexterity"],
  ["BE", "Constitution"],
  ["BI", "Beauty"],
  ["MP", "Wisdom"],
  ["MS", "Intelligence"],
  ["ME", "Temper"],
  ["MI", "Charisma"],
]);

/** @param {number | string} level */
export const levelName = (level) => LEVELS[Number(level) - 1] ?? String(level);

/** BP for `Strength` or `bp`; any other name as it is. @param {string} name */
export function shortName(name) {
  const isCalled = (/** @type {string} */ other) => other.toLowerCase() === name.trim().toLowerCase();
  return [...EVERYDAY_NAMES].find((names) => names.some(isCalled))?.[0] ?? name;
}

/** A usual group is gone once another attribute plays its endurance. @param {Api["World"] | undefined} world */
export function attributesIn(world) {
  const usual = [...EVERYDAY_NAMES.keys()].filter((name) => {
    const endurance = `${name[0]}E`;
    return (world?.roles?.[endurance] ?? endurance) === endurance;
  });
  const own = Object.values(world?.groups ?? {}).flatMap((group) => group.attributes ?? []);
  return [...new Set([...usual, ...own.map(shortName)])];
}
