// Stored characters may share a name, which is seldom meant.

import { getAll } from "../core/api.js";

/** @param {string | null | undefined} name */
export const folded = (name) => name?.toLowerCase().replaceAll("’", "'");

/** Each is `folded`. @param {AbortSignal} [signal] */
export async function storedNames(signal) {
  /** @type {Api["Entry"][]} */
  const stored = await getAll("/v1/characters", { query: { limit: 2000 }, signal });
  return new Set(stored.map((each) => folded(each.name)));
}
