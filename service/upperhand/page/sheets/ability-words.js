// An ability as a sentence, made of what the server says for each word.

import { TURN_EDGES } from "../core/facts.js";
import { listed } from "../core/format.js";

/** @typedef {Api["Word"]} Word */

/** "Fireproof: When they take damage, if it is fire, the damage is 0 %." @param {any} row @param {Api["Vocabulary"]} words */
export function sentenceOf(row, { triggers, tests, effects, traits }) {
  if (row.trait)
    return [row.trait, traits.find(({ name }) => name === row.trait)?.text ?? []].flat().join(": ");
  const said = (/** @type {readonly Word[]} */ words, /** @type {any} */ written = {}) =>
    words.flatMap((word) =>
      word.name in written ? word.says.replace("{}", () => valueWords(word, written[word.name])) : [],
    );
  const costs = [
    row.spend && `1 ${row.spend}`,
    row.slot && `a slot of level ${row.slot}`,
    row.reaction && "their reaction",
    row.bonus && "their bonus action",
  ].filter(Boolean);
  const parts = [
    triggers.find(({ name }) => name === row.on)?.says ?? row.on,
    row.if && `if ${listed(said(tests, row.if))}`,
    ...said(effects, row.do),
    costs.length > 0 && `for ${listed(costs)}`,
    row.once && "once in a turn",
  ];
  return `${row.name ? `${row.name}: ` : ""}${parts.filter(Boolean).join(", ")}.`;
}

/** @param {Word} word @param {any} value */
function valueWords({ takes }, value) {
  if (takes === "condition")
    return [value.name ?? "a condition", TURN_EDGES[value.ends] ?? []].flat().join(" ");
  if (takes === "pools") return listed(Object.entries(value).map(([pool, points]) => `${points} ${pool}`));
  return [value].flat().join(", ");
}
