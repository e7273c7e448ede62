// Changing a stored character's name, gear and abilities.

import { Problem } from "../core/api.js";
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
      const differs = (/** @type {object} */ one, /** @type {object} */ other) =>
        JSON.stringify(one) !== JSON.stringify(other);
      if (differs(typed.abilities ?? [], abilities ?? [])) changes.abilities = typed.abilities ?? [];
      if (differs(typed.pools ?? {}, pools ?? {})) changes.pools = typed.pools ?? {};
      places = {};
      const remove = [];
      for (const kind of /** @type {const} */ (["attacks", "aids"])) {
        const now = typed[kind] ?? [];
        const { field, moves, gone } = moveChanges(kind, before[kind] ?? [], now, latest.sheet[kind] ?? []);
        for (const [index, move] of moves.entries())
          places[`${field}[${index}]`] = now.includes(move) ? `${kind}[${now.indexOf(move)}]` : kind;
        if (moves.length) changes[field] = moves;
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
 * The moves to set and the names to remove. Tactics go by the order, and only a whole list can change that. In it,
 * what was not edited goes back as the world shows it by now, in `usable`, and so stays as it is stored.
 * @param {keyof typeof USUAL_NAMES} kind @param {Move[]} old @param {Move[]} now @param {Move[]} usable
 */
function moveChanges(kind, old, now, usable) {
  const nameOf = (/** @type {Move} */ move) => move.name ?? USUAL_NAMES[kind];
  /** @param {Move[]} moves @param {Move} move */
  const namesake = (moves, move) =>
    moves.find((each) => nameOf(each).toLowerCase() === nameOf(move).toLowerCase());
  const twin = now.findIndex((move) => namesake(now, move) !== move);
  if (twin >= 0) throw new Problem({ field: `${kind}[${twin}].name`, detail: "This name is here twice." });

  const edited = now.filter((move) => JSON.stringify(move) !== JSON.stringify(namesake(old, move)));
  const gone = old.filter((move) => !namesake(now, move)).map(nameOf);
  const unsorted = [...new Set([...old.flatMap((move) => namesake(now, move) ?? []), ...now])];
  if (now.every((move, index) => move === unsorted[index]))
    return { field: `set_${kind}`, moves: edited, gone };
  const listed = now.flatMap((move) => (edited.includes(move) ? move : (namesake(usable, move) ?? [])));
  const addedElsewhere = usable.filter((move) => !namesake([...old, ...now], move));
  return { field: kind, moves: [...listed, ...addedElsewhere], gone };
}
