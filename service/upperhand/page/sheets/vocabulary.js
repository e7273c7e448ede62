// The words of a ruleset, asked of the server once: those of abilities, known traits, classes and spells.

import { get } from "../core/api.js";
import { report } from "../ui/toast.js";

/** @type {Map<string, Promise<Api["Vocabulary"]>>} */
const asked = new Map();

/** @param {import("./traits.js").Ruleset} ruleset */
export function vocabularyOf(ruleset) {
  const words = asked.get(ruleset) ?? get("/v1/abilities", { query: { ruleset } });
  asked.set(ruleset, words);
  words.catch(() => asked.delete(ruleset));
  return /** @type {Promise<Api["Vocabulary"]>} */ (words);
}

/** Names to suggest in a field, once they have come. @param {"classes" | "spells"} kind */
export function d20Names(kind) {
  /** @type {string[]} */
  let names = [];
  vocabularyOf("d20").then((words) => (names = (words[kind] ?? []).map(({ name }) => name)), report);
  return () => names;
}
