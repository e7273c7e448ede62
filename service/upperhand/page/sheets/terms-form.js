// The terms of a contest, as a world, a set-up, an adventure or a scene may give them.

import { h } from "../core/dom.js";
import { USUAL_DIE, USUAL_MAX_IMPROVISE } from "../core/facts.js";
import { withPlaceholder } from "../ui/live.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */
/** @typedef {import("./traits.js").Ruleset} Ruleset */
/**
 * A term is chosen from `options`, or typed: as a `number`, or else as text. `usual` is what holds when nobody
 * gives it, for dice and then for cards if they differ.
 * @typedef {object} Term
 * @property {string} label
 * @property {string[]} usual
 * @property {Record<string, string>} [options]
 * @property {Record<string, string>} [explained] typed values that a summary has to explain
 * @property {boolean} [number]
 * @property {string[][]} [suggest]
 * @property {Ruleset[]} [only] the rulesets that have it, if not dice and cards
 */

export const DICE_WORTH_10 = [USUAL_DIE, "3d6+1", "5d4", "10"];

/** @type {Record<string, Term>} */
const RULES = {
  stakes: {
    label: "Stakes",
    usual: ["Damage, if anyone is armed"],
    options: { damage: "Damage", advantage: "Advantage", chips: "Chips" },
  },
  order: {
    label: "Turn order",
    usual: ["The ruleset's usual"],
    options: {
      initiative: "By initiative",
      fixed: "Initiative, rolled once",
      winner: "Initiative's winner alone",
      simultaneous: "Simultaneous",
      opposed: "Opposed",
    },
  },
  skill: { label: "Default skill", usual: ["By the sheets"] },
  harms: {
    label: "Fought over",
    usual: ["BE", "body"],
    suggest: [
      ["BE", "ME"],
      ["body", "mind"],
    ],
  },
  max_rounds: { label: "Most rounds", usual: ["Usual"], number: true, only: ["dice", "cards", "d20"] },
  lead: { label: "Lead that wins", usual: ["None"], number: true },
  teamwork: {
    label: "For advantage, a side works",
    usual: ["Usual: as a team"],
    options: { together: "As a team", apart: "Each for themselves" },
  },
  advantage_name: { label: "Advantage is called", usual: ["Advantage"] },
  effort: {
    label: "Extra effort",
    usual: ["Usual"],
    options: { before: "Before the roll", after: "After both roll", off: "Off" },
    only: ["dice"],
  },
  die: { label: "Everyone rolls", usual: [USUAL_DIE], suggest: [DICE_WORTH_10], only: ["dice"] },
  damage_cap: {
    label: "Damage cap",
    usual: ["Usual"],
    options: { none: "None", margin: "The margin" },
    only: ["dice"],
  },
  max_improvise: {
    label: "Most improvised damage",
    usual: [`${USUAL_MAX_IMPROVISE}`],
    number: true,
    only: ["dice"],
  },
};

/** @type {Record<string, Term>} */
const HOUSE = {
  reputation: {
    label: "Reputation",
    usual: ["Usual: by ruling"],
    options: { free: "Free", ruling: "By ruling", off: "Off" },
    only: ["dice"],
  },
  effort_from: {
    label: "Effort is paid from",
    usual: ["Usual: endurance, or by ruling"],
    options: { ruling: "Endurance, or by ruling", any: "Any attribute", endurance: "Endurance alone" },
    only: ["dice"],
  },
  die_choice: {
    label: "Another die",
    usual: ["Usual: by ruling"],
    options: { ruling: "By ruling", free: "Free" },
    only: ["dice"],
  },
  max_effort: { label: "Most effort a roll", usual: ["Any"], number: true, only: ["dice"] },
  damage_dice: {
    label: "Damage dice",
    usual: ["Usual: any of their worth"],
    options: { any: "Any of their worth", sheet: "As on the sheet" },
    only: ["dice"],
  },
  reaction_die: {
    label: "Reactions roll",
    usual: ["Their own die"],
    explained: { 10: "10 (only the attacker rolls)" },
    suggest: [DICE_WORTH_10],
    only: ["dice"],
  },
  armor_stops: {
    label: "Armor stops",
    usual: ["Usual: all of a blow"],
    options: { all: "All of a blow", half: "Half at most" },
  },
  hit_points: {
    label: "Monsters' hit points",
    usual: ["Usual: as printed"],
    options: { mean: "As printed", rolled: "Rolled from hit dice" },
    only: ["d20"],
  },
  beaten_heroes: {
    label: "A beaten side's fallen heroes",
    usual: ["Usual: die, unless the day goes on"],
    options: { die: "Die", live: "Are spared" },
    only: ["d20"],
  },
};

const TERMS = { ...RULES, ...HOUSE };

/** `inherited` are the terms that hold where these are left empty. @param {Fields} terms @param {Ruleset} ruleset @param {() => Record<string, any>} [inherited] */
export function termsForm(terms, ruleset, inherited = () => ({})) {
  const fields = (/** @type {Record<string, Term>} */ some) =>
    h(
      "div.fields.roomy",
      Object.entries(some).map(([key, term]) => {
        // A term of another ruleset that a file brought stays in sight, to be taken out.
        const applies = (term.only ?? ["dice", "cards"]).includes(ruleset) || terms.get(key) !== undefined;
        return applies && termField(terms, key, ruleset === "dice" ? 0 : -1, () => inherited()[key]);
      }),
    );
  return [fields(RULES), h("p.kicker", "House terms"), fields(HOUSE)];
}

/** Each term that is given, as "Stakes: Advantage". @param {Record<string, any>} terms */
export function termsInWords(terms) {
  return Object.entries(TERMS).flatMap(([key, { label, options, explained }]) =>
    terms[key] === undefined
      ? []
      : `${label}: ${(options ?? explained)?.[terms[key]] ?? [terms[key]].flat().join(", ")}`,
  );
}

/** The terms among an object's fields. @param {object} written @returns {Api["Terms"]} */
export function termsOf(written) {
  return Object.fromEntries(Object.entries(written).filter(([key]) => key in TERMS));
}

/** @param {Fields} terms @param {string} key @param {number} side which of two defaults is this ruleset's @param {() => any} inherited */
function termField(terms, key, side, inherited) {
  const { label, usual, options, number, suggest } = TERMS[key];
  const empty = () =>
    inherited() === undefined ? usual.at(side) : `${options?.[inherited()] ?? inherited()} (inherited)`;
  if (options) return terms.select(key, label, () => [["", empty() ?? ""], ...Object.entries(options)]);
  if (key === "skill")
    return withPlaceholder(terms.list(key, label, { hint: "or one a round", lone: true }), empty);
  return withPlaceholder(
    terms[number ? "number" : "text"](key, label, { suggest: suggest?.at(side) }),
    empty,
  );
}
