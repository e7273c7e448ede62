// The form of one character sheet, in any ruleset.

import { fill, h } from "../core/dom.js";
import { ATTRIBUTE_NAMES, LEVELS } from "../core/facts.js";
import { fold } from "../ui/blocks.js";
import { standsFor } from "../ui/form.js";
import { listRows, namedRows } from "../ui/rows.js";
import { abilitiesForm, poolsForm } from "./ability-form.js";
import { attributesIn } from "./cost.js";
import { aidForm, attackForm } from "./move-form.js";
import { statBlockForm } from "./stat-block-form.js";
import { everydayName, levelName, shortName } from "./traits.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */
/** @typedef {{ruleset: import("./traits.js").Ruleset, world?: Api["World"]}} Setting */

/** @param {Fields} sheet @param {Setting} setting */
export function sheetForm(sheet, setting) {
  if (setting.ruleset === "d20") return statBlockForm(sheet);
  const traits = setting.ruleset === "dice" ? diceTraits : cardTraits;
  return [traits(sheet, setting.world), gearForm(sheet, setting)];
}

/** @param {Fields} sheet @param {Setting} setting */
export function gearForm(sheet, { ruleset }) {
  if (ruleset === "d20") return statBlockForm(sheet);
  const traits = () => ["skills", "qualities", "powers"].flatMap((key) => Object.keys(sheet.get(key) ?? {}));
  const around = { ruleset, hasDice: ruleset === "dice", traits };
  return [
    listRows(sheet, "attacks", {
      title: "Attacks",
      noun: "attack",
      ordered: true,
      blank: () => ({ damage: 2 }),
      cells: (attack) => attackForm(attack, around),
    }),
    h(
      "div.fields",
      sheet.text("defense", "Defends with", { placeholder: "Default skill", suggest: traits }),
      sheet.number("armor", "Armor", { placeholder: 0 }),
    ),
    fold(
      "Aids and extra actions",
      listRows(sheet, "aids", {
        title: "Aids: healing, cures and blessings",
        noun: "aid",
        ordered: true,
        blank: () => ({ heals: 4, uses: 1 }),
        cells: (aid) => aidForm(aid, around),
      }),
      h("div.fields", sheet.number("actions", "Actions a round", { placeholder: 1 })),
    ),
    fold("Abilities and pools", abilitiesForm(sheet, ruleset), poolsForm(sheet)),
  ];
}

/** A power's kind and drawbacks. @param {Fields} power */
export function powerTerms(power) {
  return [
    power.text("kind", "Kind"),
    power.number("uses", "Uses a day"),
    power.number("tax", "Tax"),
    power.select("taxes", "Tax falls on", [
      ["", "Mind"],
      ["body", "Body"],
    ]),
    power.number("windup", "Wind-up"),
    power.number("backfire", "Backfire"),
  ];
}

/** @param {Fields} sheet @param {Api["World"]} [world] */
function diceTraits(sheet, world) {
  const written = Object.entries(sheet.get("attributes") ?? {});
  const respelt = Object.fromEntries(written.map(([name, value]) => [shortName(name), value]));
  // With two spellings of one attribute, both stay, and the server says so.
  if (written.length && Object.keys(respelt).length === written.length) sheet.set("attributes", respelt);
  const cells = h("div.attributes");
  const draw = (/** @type {string[]} */ known) =>
    fill(
      cells,
      [...new Set([...known, ...Object.keys(sheet.get("attributes") ?? {})])].map((name) =>
        sheet.at("attributes").number(name, name, { placeholder: 10, hint: everydayName(name) }),
      ),
    );
  const drawUsual = () => draw(Object.keys(ATTRIBUTE_NAMES));
  // A world that is refused is reported where the sheet is priced.
  if (world) attributesIn(world).then(draw, drawUsual);
  else drawUsual();
  return [
    standsFor(cells, () => sheet.pathOf("attributes")),
    namedRows(sheet, "skills", {
      title: "Skills",
      noun: "skill",
      suggest: Object.keys(world?.skills ?? {}),
      blank: () => 1,
      cells: (row, name) => [
        name,
        row.number("value", "Bonus", { bare: true, signed: true, required: true }),
      ],
    }),
    fold(
      "Skills rolled with another attribute",
      namedRows(sheet, "skill_attributes", {
        title: "Rolled with",
        noun: "placed skill",
        blank: () => "BS",
        cells: (row, name) => [
          name,
          row.text("value", "Rolled with", {
            bare: true,
            required: true,
            suggest: Object.keys(ATTRIBUTE_NAMES),
          }),
        ],
      }),
    ),
  ];
}

/** @param {Fields} sheet @param {Api["World"]} [world] */
function cardTraits(sheet, world) {
  for (const [name, power] of Object.entries(sheet.get("powers") ?? {})) {
    if (typeof power !== "object") sheet.at("powers").set(name, { level: power });
  }
  return [
    namedRows(sheet, "qualities", {
      title: "Qualities",
      noun: "quality",
      suggest: ["Fighting", "Speed", "Endurance", "Will"],
      blank: () => "Good",
      cells: (row, name) => [name, levelField(row, "value", true)],
    }),
    namedRows(sheet, "powers", {
      title: "Powers",
      noun: "power",
      boxed: true,
      suggest: Object.keys(world?.powers ?? {}),
      blank: () => ({ level: "Average" }),
      cells: (row, name) =>
        h(
          "div.stack",
          h("div.fields", name, levelField(row.at("value"), "level", false)),
          fold(
            "Kind and drawbacks",
            h("div.fields", powerTerms(row.at("value")), row.at("value").number("spent", "Already used")),
          ),
        ),
    }),
  ];
}

/** Typed, not chosen, since a level may be any number. @param {Fields} fields @param {string} key @param {boolean} bare */
function levelField(fields, key, bare) {
  fields.set(key, levelName(fields.get(key) ?? ""));
  return fields.text(key, "Level", { bare, suggest: LEVELS, required: true });
}
