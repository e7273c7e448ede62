// What can happen to a character between contests.

import { h } from "../core/dom.js";
import { gearForm } from "../sheets/sheet-form.js";
import { worldOptions } from "../sheets/world-form.js";
import { panel } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";

/** @typedef {import("../core/dom.js").Child} Child */
/**
 * A dialog that edits `typed`, and sends it or the `command` that is made of it.
 * @typedef {object} Tool
 * @property {Record<string, any>} typed
 * @property {(fields: Fields) => Child | Promise<Child>} body
 * @property {(typed: Record<string, any>) => object} [command]
 */

/** @param {Api["CharacterState"]} character @param {import("./character.js").Send} send */
export function characterTools(character, send) {
  const open = async (/** @type {string} */ label, /** @type {Tool} */ { typed, body, command }) => {
    const copy = structuredClone(typed);
    const fields = new Fields(copy);
    const options = {
      title: `${label}: ${character.name}`,
      action: label,
      submit: () => send(command?.(copy) ?? copy),
    };
    formDialog(options, await body(fields), fields.text("reason", "Reason", { hint: "for the history" }));
  };
  const buttons = Object.entries(toolsFor(character)).map(([label, tool]) =>
    button(label, () => open(label, tool)),
  );
  return panel("Between contests", h("div.actions", buttons));
}

/** @param {Api["CharacterState"]} character @returns {Record<string, Tool>} */
function toolsFor({ name, sheet, ruleset, tracks, damage, fatigue }) {
  const suggest = Object.keys({ ...sheet.skills, ...sheet.qualities, ...sheet.powers, ...sheet.attributes });
  const harmable = Object.keys(tracks ?? { ...sheet.attributes, ...sheet.skills });
  const vital = harmable.includes("BE") ? "BE" : harmable[0];
  const hurt = Object.keys({ ...damage, ...fatigue }).find((trait) => harmable.includes(trait));
  /** @param {Fields} fields @param {() => string} path */
  const amount = (fields, path) =>
    standsFor(
      h(
        "div.fields",
        fields.select("trait", "Trait", plainOptions(harmable)),
        fields.number("amount", "Points", { required: true }),
      ),
      path,
    );

  return {
    Rest: { typed: { type: "rest", days: 1 }, body: (fields) => fields.number("days", "Days") },
    Grow: {
      typed: { type: "award", points: 1 },
      body: (fields) => [
        fields.choice("type", "How", [
          ["award", "Award it now"],
          ["petition", "Petition for it"],
        ]),
        h(
          "div.fields",
          fields.text("trait", "Trait", { suggest, required: true }),
          fields.number("points", "Points"),
        ),
        ruleset === "cards" && fields.check("power", "It is a new power"),
      ],
      command: ({ power, reason, ...rest }) => ({
        ...rest,
        power: power && {},
        [rest.type === "petition" ? "argument" : "reason"]: reason,
      }),
    },
    Hurt: {
      typed: { trait: vital, amount: 1, kind: "damage" },
      body: (fields) => [
        fields.choice("kind", "As", [
          ["damage", "Damage"],
          ["fatigue", "Fatigue"],
        ]),
        amount(fields, () => fields.get("kind")),
      ],
      command: ({ kind, trait, amount, reason }) => ({ type: "hurt", [kind]: { [trait]: amount }, reason }),
    },
    Heal: {
      typed: { trait: hurt ?? vital, amount: 1 },
      body: (fields) => [amount(fields, () => "points"), fields.check("all", "Heal everything instead")],
      command: ({ all, trait, amount, reason }) => ({
        type: "heal",
        reason,
        ...(all ? { all } : { points: { [trait]: amount } }),
      }),
    },
    Check: {
      typed: { type: "check" },
      body: (fields) =>
        h(
          "div.fields",
          fields.text("skill", "Skill", { suggest, required: true }),
          fields.number("difficulty", "Difficulty", { placeholder: 0, hint: "+ is easier" }),
          ruleset === "dice" && fields.number("effort", "Effort", { placeholder: 0 }),
          fields.roll("roll", "The table's roll", { placeholder: "Server rolls" }),
        ),
    },
    Amend: {
      typed: { type: "amend", name, attacks: sheet.attacks, defense: sheet.defense, armor: sheet.armor },
      body: (fields) => [fields.text("name", "Name"), gearForm(fields, { ruleset })],
      command: (typed) => ({ ...typed, attacks: typed.attacks ?? [], armor: typed.armor ?? 0 }),
    },
    Travel: {
      typed: { type: "visit" },
      body: async (fields) =>
        fields.select("world", "To the world", [["", "Plain rules"], ...(await worldOptions())]),
      command: (typed) => ({ ...typed, world: typed.world ?? {} }),
    },
  };
}
