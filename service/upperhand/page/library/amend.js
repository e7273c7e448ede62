// Changing a stored character's name, gear and abilities.

import { Problem } from "../core/api.js";
import { isSame, merged } from "../core/merge.js";
import { gearForm } from "../sheets/sheet-form.js";

/** @typedef {{name?: string}} Move */

const USUAL_NAMES = { attacks: "Attack", aids: "Aid" };

/**
 * It edits the whole sheet, with what this world leaves unused, and sends only what was changed.
 * @param {Api["CharacterState"]} character @returns {import("./character-tools.js").Tool}
 */
export function amendTool({ name, ruleset, unhurt }) {
  const { defense, armor, actions, attacks, aids, abilities, pools } = unhurt;
  const before = { name, defense, armor, actions, attacks, aids, abilities, pools };
  /** Where each move that is sent stands in the form. @type {Record<string, string>} */
  let places = {};
  return {
    typed: before,
    body: (fields) => [fields.text("name", "Name", { required: true }), gearForm(fields, { ruleset })],
    command: (typed, latest) => {
      /** @type {Record<string, unknown>} */
      const changes = {};
      if (typed.name !== name) changes.name = typed.name;
      if ((typed.defense ?? "") !== (defense ?? "")) changes.defense = typed.defense ?? "";
      if ((typed.armor ?? 0) !== (armor ?? 0)) changes.armor = typed.armor ?? 0;
      if ((typed.actions ?? 1) !== (actions ?? 1)) changes.actions = typed.actions ?? 1;
      const { unhurt: stored } = latest;
      if (!isSame(typed.abilities ?? [], abilities ?? []))
        changes.abilities = merged(abilities ?? [], typed.abilities ?? [], stored.abilities ?? []);
      if (!isSame(typed.pools ?? {}, pools ?? {}))
        changes.pools = merged(pools ?? {}, typed.pools ?? {}, stored.pools ?? {});
      places = {};
      const remove = [];
      for (const kind of /** @type {const} */ (["attacks", "aids"])) {
        const [old, now] = [before[kind] ?? [], typed[kind] ?? []];
        if (isSame(old, now)) continue;
        const { moves, gone, rows } = movesToStore(kind, old, now, stored[kind] ?? []);
        for (const [index, row] of rows.entries())
          places[`${kind}[${index}]`] = row < 0 ? kind : `${kind}[${row}]`;
        changes[kind] = moves;
        remove.push(...gone);
      }
      if (remove.length) changes.remove = remove;
      if (Object.keys(changes).length === 0) throw new Problem({ detail: "Nothing has been changed yet." });
      return { type: "amend", ...changes, reason: typed.reason };
    },
    fieldOf: (field) => field.replace(/^\w+\[\d+\]/, (move) => places[move] ?? move),
    isBound: true,
  };
}

/**
 * Tactics go by the order, which only a whole list can give. It holds what was changed elsewhere meanwhile too.
 * @param {keyof typeof USUAL_NAMES} kind @param {Move[]} old @param {Move[]} typed @param {Move[]} stored
 */
function movesToStore(kind, old, typed, stored) {
  const nameOf = (/** @type {Move} */ move) => move.name ?? USUAL_NAMES[kind];
  /** @param {Move[]} moves @param {Move} move */
  const placeIn = (moves, move) =>
    moves.findIndex((each) => nameOf(each).toLowerCase() === nameOf(move).toLowerCase());
  const twin = typed.findIndex((move, index) => placeIn(typed, move) !== index);
  if (twin >= 0) throw new Problem({ field: `${kind}[${twin}].name`, detail: "This name is here twice." });
  /** @type {Move[]} */
  const moves = merged(old, typed, stored);
  const gone = stored.filter((move) => placeIn(moves, move) < 0).map(nameOf);
  return { moves, gone, rows: moves.map((move) => placeIn(typed, move)) };
}
