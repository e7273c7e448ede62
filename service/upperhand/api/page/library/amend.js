// Changing a stored character's name and gear.

import { Problem } from "../core/api.js";
import { gearForm } from "../sheets/sheet-form.js";

/** @typedef {{name?: string}} Move */

/**
 * It edits the whole sheet, with what this world leaves unused, and sends only what was changed.
 * @param {Api["CharacterState"]} character @returns {import("./character-tools.js").Tool}
 */
export function amendTool({ name, ruleset, unhurt }) {
  const { defense, armor, actions, attacks, aids } = unhurt;
  const before = { name, defense, armor, actions, attacks, aids };
  /** Where each move that is sent stands in the form. @type {Record<string, string>} */
  let places = {};
  return {
    typed: before,
    body: (fields) => [fields.text("name", "Name", { required: true }), gearForm(fields, { ruleset })],
    command: (typed) => {
      /** @type {Record<string, unknown>} */
      const changes = {};
      if (typed.name !== name) changes.name = typed.name;
      if ((typed.defense ?? "") !== (defense ?? "")) changes.defense = typed.defense ?? "";
      if ((typed.armor ?? 0) !== (armor ?? 0)) changes.armor = typed.armor ?? 0;
      if ((typed.actions ?? 1) !== (actions ?? 1)) changes.actions = typed.actions ?? 1;
      places = {};
      const gone = [];
      for (const [key, usual] of /** @type {const} */ ([
        ["attacks", "Attack"],
        ["aids", "Aid"],
      ])) {
        /** @type {[Move[], Move[]]} */
        const [old, now] = [before[key] ?? [], typed[key] ?? []];
        const nameOf = (/** @type {Move} */ move) => (move.name ?? usual).toLowerCase();
        const twin = now.findIndex(
          (move, index) => now.findIndex((each) => nameOf(each) === nameOf(move)) < index,
        );
        if (twin >= 0)
          throw new Problem({ field: `${key}[${twin}].name`, detail: "This name is here twice." });
        const set = now.filter((move) => !old.some((each) => JSON.stringify(each) === JSON.stringify(move)));
        for (const [index, move] of set.entries())
          places[`set_${key}[${index}]`] = `${key}[${now.indexOf(move)}]`;
        if (set.length) changes[`set_${key}`] = set;
        gone.push(
          ...old
            .filter((move) => !now.some((each) => nameOf(each) === nameOf(move)))
            .map((move) => move.name ?? usual),
        );
      }
      if (gone.length) changes.remove = gone;
      if (Object.keys(changes).length === 0) throw new Problem({ detail: "Nothing has been changed yet." });
      return { type: "amend", ...changes, reason: typed.reason };
    },
    fieldOf: (field) => field.replace(/^set_\w+\[\d+\]/, (move) => places[move] ?? move),
    isBound: true,
  };
}
