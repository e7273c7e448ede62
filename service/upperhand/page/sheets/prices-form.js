// What a world charges for each item of a sheet, and how high a value may start.

import { h } from "../core/dom.js";
import { fold } from "../ui/blocks.js";
import { namedRows } from "../ui/rows.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */
/** @typedef {import("./traits.js").Ruleset} Ruleset */
/** A field, its label, and the one ruleset that has it. @typedef {[key: string, label: string, only?: Ruleset]} Item */

/** @type {Record<string, Item[]>} */
const PRICES = {
  "For each point": [
    ["attribute", "Attribute", "dice"],
    ["rolled_trait", "Trait rolled as a skill"],
    ["skill", "Skill", "dice"],
    ["quality", "Quality", "cards"],
    ["armor", "Armor"],
    ["damage", "Damage"],
    ["heals", "Healing"],
    ["action", "Extra action"],
    ["pool", "Pool"],
    ["ability", "Abilities, times their worth"],
  ],
  "For what a move can do": [
    ["die", "Each further damage die", "dice"],
    ["harms", "Harming another trait"],
    ["against", "Choosing the defense"],
    ["reputation", "Reputation", "dice"],
    ["ranged", "Range"],
    ["targets", "Each doubling of targets"],
    ["revives", "Reviving"],
    ["cures", "Curing"],
  ],
  "For a condition": [
    ["modifier", "A point to rolls"],
    ["condition_armor", "A point of armor"],
    ["ongoing", "A point each round"],
    ["stun", "Stunning"],
    ["rounds", "Each doubling of rounds"],
  ],
  "Given back for drawbacks": [
    ["uses", "Limited uses"],
    ["recharge", "A recharge"],
    ["tax", "Fatigue a use", "dice"],
  ],
};

/** @type {Item[]} */
const CAPS = [
  ["attribute", "Highest attribute", "dice"],
  ["skill", "Highest skill", "dice"],
  ["quality", "Highest quality", "cards"],
  ["armor", "Most armor"],
  ["damage", "Most damage"],
  ["heals", "Most healing"],
  ["actions", "Most actions"],
  ["targets", "Most targets"],
  ["rounds", "Longest condition"],
  ["stun_rounds", "Longest stun"],
];

/** @param {Fields} prices @param {Ruleset} ruleset */
export function pricesForm(prices, ruleset) {
  /** @param {Fields} fields @param {Item[]} items @param {import("../ui/fields.js").NumberExtras} extras */
  const grid = (fields, items, extras) =>
    h(
      "div.fields.roomy",
      items
        .filter(([key, , only = ruleset]) => only === ruleset || fields.get(key) !== undefined)
        .map(([key, label]) => fields.number(key, label, extras)),
    );
  /** @param {Fields} fields @param {string} title @param {string} label @param {boolean} fraction */
  const byName = (fields, title, label, fraction) =>
    namedRows(fields, "traits", {
      title,
      noun: "trait",
      blank: () => 1,
      cells: (row, name) => [name, row.number("value", label, { bare: true, required: true, fraction })],
    });
  return [
    fold(
      "Prices",
      Object.entries(PRICES).map(([title, items]) => [
        h("p.kicker", title),
        grid(prices, items, { placeholder: "Usual", fraction: true }),
      ]),
      byName(prices, "Traits with a price of their own", "Price", true),
    ),
    fold(
      "Highest starting values",
      grid(prices.at("caps"), CAPS, { placeholder: "Any" }),
      byName(prices.at("caps"), "Traits with a cap of their own", "Cap", false),
    ),
  ];
}
