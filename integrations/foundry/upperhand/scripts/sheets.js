// An actor's sheet, which lies in this module's flags under any system.

import { Refusal, notify, request } from "./api.js";
import { MODULE } from "./settings.js";
import { isWorldbuilding, worldbuildingSheet } from "./worldbuilding.js";

/** `{ sheet, terms }`, where `terms` are what the sheet needs of a contest; or null. */
export const keptSheet = (actor) => JSON.parse(actor.getFlag(MODULE, "sheet") ?? "null");

/** As text, because Foundry merges an object into the old one, and what was deleted would stay. */
export const keepSheet = (actor, kept) => actor.setFlag(MODULE, "sheet", JSON.stringify(kept));

/** The kept sheet, or else one made from what the actor's own system holds. */
export async function sheetOf(token) {
  const { actor, name } = token;
  if (!actor) throw new Refusal(`${name} has no actor. Give it one, or deselect it.`);
  const kept = keptSheet(actor);
  if (kept) return kept;
  if (isWorldbuilding(actor)) return { sheet: worldbuildingSheet(token) };
  if (game.system.id === "dnd5e") return converted(name, dataOf(actor));
  throw new Refusal(`${name} has no sheet. Select it alone, and press "Upperhand: sheet".`);
}

/** dnd5e works out armor class and hit points when it loads an actor, and does not store them. */
export function dataOf(actor) {
  const data = actor.toObject();
  const { ac, hp } = actor.system.attributes ?? {};
  if (ac?.value) data.system.attributes.ac.value = ac.value;
  if (hp?.max) data.system.attributes.hp.max = hp.max;
  return data;
}

/** `source` is a dnd5e actor's data, or the text of a stat block. */
export async function converted(name, source) {
  const { characters, terms, warnings } = await request("rosters?convert=d20", { body: source });
  if (characters.length !== 1) throw new Refusal(`That is ${characters.length} creatures. Give one.`);
  warnings.forEach((warning) => notify("warn", `${name}: ${warning}`));
  return { sheet: characters[0], terms };
}

/** One contestant of a set-up file, in YAML or JSON. */
export async function written(text) {
  const indented = text.replaceAll("\t", "  ").replace(/^/gm, "    ");
  const setup = await request("setups/read", { body: `sides:\n- contestants:\n  -\n${indented}` });
  return setup.sides[0].contestants[0];
}
