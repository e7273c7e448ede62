// What else changes when something stored is deleted.

import { getAll } from "../core/api.js";
import { count, listed } from "../core/format.js";

const MOST_NAMED = 8;

/** @param {string} kind its collection @param {{id: string, origin_kind?: string | null}} item @returns {Promise<string>} */
export async function consequences(kind, { id, origin_kind }) {
  if (kind === "contests") {
    const { length } = await getAll(`/v1/contests/${id}/tokens`, {});
    const links = length ? `The ${count(length, "link")} to it that you gave out will stop working.` : "";
    return origin_kind === "share" ? `This is the copy that shares a trial. ${links}` : links;
  }
  if (kind !== "worlds") return "";
  const names = (await getAll("/v1/characters", { query: { world: id } })).map((each) => each.name);
  const some = names.length > MOST_NAMED ? count(names.length, "character") : listed(names);
  const setups = "A set-up that names it will be refused until it is given another world.";
  return some ? `${some} will go on with their own copy of it, which cannot be edited. ${setups}` : setups;
}
