// What can happen to a d20 character between fights.

import { h } from "../core/dom.js";
import { merged } from "../core/merge.js";
import { numbersForm } from "../sheets/stat-block-form.js";
import { diceBox, tableRoll } from "../table/dice-box.js";
import { plainOptions } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { live } from "../ui/live.js";

/** @typedef {import("./character-tools.js").Tool} Tool */

const HIT_DICE = "Hit dice";
const HIGHEST_LEVEL = 20;
/** @type {[string, string][]} */
const TRAITS = [
  ["hp", "Hit points"],
  ["maximum", "Maximum hit points"],
];

/** @param {Api["CharacterState"]} character @returns {Record<string, Tool>} */
export function d20Tools(character) {
  const { sheet, level, uses_left } = character;
  const Amend = amendTool(character);
  if (sheet.dead) return { Revive: reviveTool(), Amend };
  const usable = Object.keys(uses_left).filter((name) => name !== HIT_DICE && uses_left[name] > 0);
  return {
    Rest: restTool(uses_left[HIT_DICE]),
    ...(level && level < HIGHEST_LEVEL && { "Gain a level": levelTool(level) }),
    Hurt: hurtTool(),
    Heal: healTool(Object.keys(uses_left)),
    ...(usable.length > 0 && { Spend: spendTool(usable) }),
    Check: checkTool(Object.keys(sheet.scores ?? {})),
    Amend,
  };
}

/** @param {number} left of their hit dice @returns {Tool} */
function restTool(left) {
  return {
    typed: { length: "long" },
    body: (fields) => {
      const dice = h(
        "div.fields",
        fields.number("hit_dice", "Hit dice to spend", { placeholder: "As needed", hint: `${left} left` }),
        fields.number("roll", "Sum of their faces", { placeholder: "The mean" }),
      );
      return [
        fields.choice("length", "How long", [
          ["long", "A long rest", "All comes back, but only half the hit dice"],
          ["short", "A short rest", "Hit dice heal, and some uses come back"],
        ]),
        live(dice, () => (dice.hidden = fields.get("length") !== "short")),
      ];
    },
    command: ({ length, reason, ...dice }) => ({
      type: "rest",
      length,
      reason,
      ...(length === "short" && dice),
    }),
  };
}

/** @param {number} level @returns {Tool} */
function levelTool(level) {
  return {
    typed: { type: "amend", level: level + 1 },
    body: (fields) => fields.number("level", "New level", { required: true }),
    isBound: true,
  };
}

/** @returns {Tool} */
function hurtTool() {
  return {
    typed: { trait: "hp", amount: 1 },
    body: (fields) => [amountOf(fields, TRAITS, "damage"), fields.check("kill", "They die instead")],
    command: ({ kill, trait, amount, reason }) => ({
      type: "hurt",
      reason,
      ...(kill ? { kill } : { damage: { [trait]: amount } }),
    }),
  };
}

/** @param {string[]} uses @returns {Tool} */
function healTool(uses) {
  return {
    typed: { trait: "hp", amount: 1 },
    body: (fields) => [
      amountOf(fields, [...TRAITS, ...plainOptions(uses)], "points"),
      fields.check("all", "Heal everything instead"),
    ],
    command: ({ all, trait, amount, reason }) => ({
      type: "heal",
      reason,
      ...(all ? { all } : { [uses.includes(trait) ? "uses" : "points"]: { [trait]: amount } }),
    }),
  };
}

/** @returns {Tool} */
function reviveTool() {
  return {
    typed: { type: "heal", revive: true },
    body: (fields) => [
      h("p", "They come back with 1 hit point."),
      fields.check("all", "Heal everything too"),
    ],
  };
}

/** @param {string[]} usable @returns {Tool} */
function spendTool(usable) {
  return {
    typed: { type: "use", power: usable[0] },
    body: (fields) => fields.select("power", "One slot or use", plainOptions(usable)),
  };
}

/** @param {string[]} scores @returns {Tool} */
function checkTool(scores) {
  const suggest = [...scores, ...scores.map((score) => `${score} save`)];
  return {
    typed: { type: "check", dc: 15 },
    body: (fields) =>
      h(
        "div.fields",
        fields.text("skill", "Score, skill or save", { suggest, required: true }),
        fields.number("dc", "DC", { required: true }),
        fields.number("modifier", "Bonus", { placeholder: 0, hint: "such as proficiency", signed: true }),
        fields.select("edge", "Rolled", [
          ["", "Once"],
          ["advantage", "With advantage"],
          ["disadvantage", "With disadvantage"],
        ]),
        diceBox(fields, "roll", "The table's d20", () => "1d20"),
      ),
    command: (typed) => ({ ...typed, roll: tableRoll(typed.roll, "1d20", "roll") }),
  };
}

/** @param {Api["CharacterState"]} character @returns {Tool} */
function amendTool({ unhurt }) {
  // The form's hit points are the maximum.
  const inForm = (/** @type {Api["Sheet"]} */ sheet) => ({ ...sheet, max_hp: undefined });
  return {
    typed: { type: "amend", sheet: inForm(unhurt) },
    command: (typed, latest) => ({
      ...typed,
      sheet: merged(inForm(unhurt), typed.sheet, inForm(latest.unhurt)),
    }),
    body: (fields) => [
      fields.at("sheet").text("name", "Name", { required: true }),
      numbersForm(fields.at("sheet")),
    ],
    isBound: true,
  };
}

/** @param {import("../ui/fields.js").Fields} fields @param {import("../ui/fields.js").Option[]} options @param {string} path */
function amountOf(fields, options, path) {
  const row = h(
    "div.fields",
    fields.select("trait", "Of", options),
    fields.number("amount", "Points", { required: true }),
  );
  return standsFor(row, () => path);
}
