// The form of a world, stored or written into a set-up.

import { getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { ATTRIBUTE_NAMES, ATTRIBUTE_ROLES, LEVELS } from "../core/facts.js";
import { fold } from "../ui/blocks.js";
import { namedRows } from "../ui/rows.js";
import { pricesForm } from "./prices-form.js";
import { powerTerms } from "./sheet-form.js";
import { termsForm } from "./terms-form.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */

/** @param {Fields} world @param {import("./traits.js").Ruleset} ruleset */
export function worldForm(world, ruleset) {
  if (ruleset === "d20") return termsForm(world.at("terms"), ruleset);
  return [
    h(
      "div.fields.roomy",
      world.number("budget", "Point budget", { placeholder: "None", signed: true }),
      world.number("max_refund", "Largest refund", { placeholder: "Any" }),
      ruleset === "dice" && world.list("dice", "Dice on hand", { placeholder: "4, 6, 8, 10, 12, 20" }),
    ),
    ruleset === "dice" ? diceParts(world) : cardParts(world),
    fold("Terms of its contests", termsForm(world.at("terms"), ruleset)),
    pricesForm(world.at("prices"), ruleset),
  ];
}

/** The stored worlds, to choose from. @param {AbortSignal} [signal] @returns {Promise<import("../ui/fields.js").Option[]>} */
export async function worldOptions(signal) {
  /** @type {Api["Entry"][]} */
  const worlds = await getAll("/v1/worlds", { query: { limit: 2000 }, signal });
  return worlds.map(({ id, name }) => [id, name ?? "Unnamed world"]);
}

/** @param {Fields} world */
function diceParts(world) {
  const suggest = Object.keys(ATTRIBUTE_NAMES);
  const role = (/** @type {string} */ name) =>
    world.at("roles").text(name, `Plays ${name}`, { placeholder: name });
  return [
    namedRows(world, "skills", {
      title: "Skills",
      noun: "skill",
      boxed: true,
      blank: () => ({}),
      cells: (row, name) =>
        h(
          "div.fields.tight",
          name,
          row.at("value").text("attribute", "Attribute", { placeholder: "Its natural one", suggest }),
          row.at("value").number("untrained", "Untrained", { placeholder: 0, signed: true }),
          row.at("value").check("common", "Common"),
        ),
    }),
    world.check("everyday_skills", "Everyday skills have their natural attribute", true),
    namedRows(world, "groups", {
      title: "Attribute groups",
      noun: "group",
      boxed: true,
      blank: () => ({}),
      cells: (row, name) =>
        h(
          "div.fields",
          name,
          row.at("value").list("attributes", "Attributes", { placeholder: "AP, AS, AE", required: true }),
          row.at("value").text("endurance", "Endurance", { placeholder: "AE", required: true }),
        ),
    }),
    fold("Replace Body or Mind", h("div.fields.tight", ATTRIBUTE_ROLES.map(role))),
  ];
}

/** @param {Fields} world */
function cardParts(world) {
  return [
    h(
      "div.fields.roomy",
      world.list("power_kinds", "Kinds of power", { placeholder: "Any" }),
      world.number("max_powers", "Most powers each", { placeholder: "Any" }),
      world.text("max_power_level", "Top starting level", { placeholder: "Any", suggest: LEVELS }),
      world.list("power_costs", "Cost by level", { placeholder: "1, 2, 3, 4, 5, 6, 7" }),
    ),
    world.list("deck", "Deck", { hint: "every card: 1 to 7, or face", placeholder: "The usual deck" }),
    namedRows(world, "powers", {
      title: "Powers",
      noun: "power",
      boxed: true,
      blank: () => ({}),
      cells: (row, name) =>
        h(
          "div.stack",
          h("div.fields.tight", name, powerTerms(row.at("value"))),
          row.at("value").list("covers", "A school of these spells", { placeholder: "None" }),
        ),
    }),
    fold("Drawbacks of every power", h("div.fields.tight", powerTerms(world.at("drawbacks")).slice(1))),
  ];
}
