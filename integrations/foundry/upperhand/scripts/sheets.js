// A set-up from the selected tokens, whose actors are those of the Simple Worldbuilding system.

import { Refusal, notify } from "./api.js";
import { setting } from "./settings.js";

const ATTRIBUTE = new RegExp(
  "^([bm][psei]|strength|dexterity|constitution|beauty|wisdom|intelligence|temper|charisma" +
    "|(body|mind|mental) (power|skill|endurance|influence))$",
);
const TRAIT_GROUPS = ["skills", "qualities", "powers"];
const SHEET_FIELDS = ["armor", "defense", "substitute"];
const ATTACK_FIELDS = ["skill", "against", "harms", "uses", "manual", "reputation"];
const SIDES = new Map([
  [1, "Friendly"],
  [0, "Neutral"],
  [-1, "Hostile"],
  [-2, "Secret"],
]);

const fold = (name) =>
  name
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, " ");

export function setupOfSelection() {
  const tokens = canvas.tokens.controlled.map((token) => token.document);
  if (tokens.length < 2) throw new Refusal("Select two or more tokens.");
  const bare = tokens.find((token) => !token.actor?.system.attributes);
  if (bare) throw new Refusal(`${bare.name} has no Simple Worldbuilding actor. Give it one, or deselect it.`);
  const sides = sidesOf(tokens);
  const usesCards = sides.some((side) => side.contestants.some((each) => each.qualities || each.powers));
  return { name: canvas.scene.name.slice(0, 100), ruleset: usesCards ? "cards" : "dice", sides };
}

/** Sides go by disposition. Tokens that all share one are each on their own. */
function sidesOf(tokens) {
  const npcsPlay = setting("autoNpcs") && tokens.some((token) => token.actor.hasPlayerOwner);
  const contestant = (token) => ({
    ...sheetOf(token),
    id: token.id,
    name: token.name,
    hidden: token.hidden,
    control: npcsPlay && !token.actor.hasPlayerOwner ? "auto" : "manual",
  });
  if (tokens.every((token) => token.disposition === tokens[0].disposition)) {
    return tokens.map((token, index) => ({
      name: `${token.name} (${index + 1})`,
      contestants: [contestant(token)],
    }));
  }
  return [...SIDES]
    .map(([disposition, name]) => ({
      name,
      contestants: tokens.filter((token) => token.disposition === disposition).map(contestant),
    }))
    .filter((side) => side.contestants.length);
}

function sheetOf({ name, actor }) {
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
