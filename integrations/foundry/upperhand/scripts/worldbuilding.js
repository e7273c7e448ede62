// A sheet from an actor of the Simple Worldbuilding system.

import { notify } from "./api.js";

const ATTRIBUTE = new RegExp(
  "^([bm][psei]|strength|dexterity|constitution|beauty|wisdom|intelligence|temper|charisma" +
    "|(body|mind|mental) (power|skill|endurance|influence))$",
);
const TRAIT_GROUPS = ["skills", "qualities", "powers"];
const SHEET_FIELDS = ["armor", "defense", "substitute"];
const ATTACK_FIELDS = ["skill", "against", "harms", "uses", "manual", "reputation"];

const fold = (name) =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, " ");

export const isWorldbuilding = ({ system }) => Boolean(system.attributes && system.groups);

export function worldbuildingSheet({ name, actor }) {
  const sheet = {};
  const unused = [];
  for (const { group, key, label, value } of entriesOf(actor)) {
    const attribute = [key, label].map(fold).find((each) => ATTRIBUTE.test(each));
    if (TRAIT_GROUPS.includes(group)) (sheet[group] ??= {})[label] = value;
    else if (attribute) (sheet.attributes ??= {})[attribute] = value;
    else if (SHEET_FIELDS.includes(fold(key))) sheet[fold(key)] = value;
    else unused.push(label);
  }
  if (unused.length) notify("warn", `${name}: not used: ${unused.join(", ")}.`);
  return { ...sheet, attacks: [...actor.items].flatMap(attacksOf) };
}

/** An item is an attack if it has a `damage`, in points or dice. */
function attacksOf(item) {
  const fields = new Map(entriesOf(item).map(({ key, value }) => [fold(key), value]));
  if (!fields.has("damage")) return [];
  const damage = fields.get("damage");
  const given = [...fields].filter(([key]) => ATTACK_FIELDS.includes(key));
  return [{ name: item.name, [isNaN(damage) ? "dice" : "damage"]: damage, ...Object.fromEntries(given) }];
}

/** A document's attributes that are filled in, those in groups too. */
function entriesOf(document) {
  const { attributes = {}, groups = {} } = document.system;
  const entry = (group, key, { label, value }) => ({ group, key, label: label || key, value });
  return Object.entries(attributes)
    .flatMap(([key, held]) =>
      Object.hasOwn(groups, key)
        ? Object.entries(held).map(([inner, attribute]) => entry(fold(key), inner, attribute))
        : [entry(null, key, held)],
    )
    .filter(({ value }) => (value ?? "") !== "");
}
