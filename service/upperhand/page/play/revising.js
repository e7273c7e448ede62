// The part of an adjustment that changes who someone is: their name, side, place and sheet.

import { h } from "../core/dom.js";
import { d20AidForm, d20AttackForm } from "../sheets/d20-move-form.js";
import { aidForm, attackForm } from "../sheets/move-form.js";
import { fold } from "../ui/blocks.js";
import { plainOptions } from "../ui/fields.js";
import { listRows, namedRows } from "../ui/rows.js";

/** `fields` hold just what is changed, as a command gives it. @param {Api["State"]} state @param {Api["ContestantState"]} who @param {import("../ui/fields.js").Fields} fields */
export function revisionFields({ ruleset, sides, order }, who, fields) {
  const now = (/** @type {string | number | null | undefined} */ value) => ({ placeholder: value ?? "" });
  const traits = () => Object.keys({ ...who.skills, ...who.qualities, ...who.powers });
  const around = ruleset !== "d20" && { ruleset, hasDice: ruleset === "dice", traits };
  const rows = (/** @type {string} */ key, /** @type {string} */ noun) =>
    namedRows(fields, key, {
      title: `New full ${key}`,
      noun,
      blank: () => 1,
      cells: (row, name) => [
        name,
        row.number("value", "Value", { bare: true, required: true, signed: true }),
      ],
    });
  return [
    fold(
      "Name, side and place",
      h(
        "div.fields",
        fields.text("name", "New name", now(who.name)),
        fields.text("side", "Side", { ...now(who.side), suggest: sides.map(({ name }) => name) }),
        fields.select("rank", "Rank", [["", "As it is"], ...plainOptions(["front", "back"])]),
        order === "fixed" &&
          !who.arrives &&
          fields.number("initiative", "Initiative", { ...now(who.initiative), signed: true }),
        who.arrives ? fields.number("arrives", "Arrives in round", now(who.arrives)) : null,
      ),
      fields.check("new_side", "That is a new side"),
    ),
    fold(
      "Sheet and moves",
      h(
        "div.fields",
        around
          ? fields.number("armor", "Worn armor", now(who.armor ?? 0))
          : [
              fields.number("ac", "Armor class", now(who.ac)),
              fields.number("max_hp", "Maximum hit points", now(who.max_hp)),
            ],
      ),
      ruleset === "dice" && [rows("attributes", "attribute"), rows("skills", "skill")],
      ruleset === "cards" && rows("qualities", "quality"),
      listRows(fields, "attacks", {
        title: "Give attacks",
        noun: "attack",
        blank: () => ({}),
        cells: (attack) => (around ? attackForm(attack, around) : d20AttackForm(attack)),
      }),
      listRows(fields, "aids", {
        title: "Give aids",
        noun: "aid",
        blank: () => ({}),
        cells: (aid) => (around ? aidForm(aid, around) : d20AidForm(aid)),
      }),
      fields.list("drop", "Moves to take away"),
    ),
  ];
}
