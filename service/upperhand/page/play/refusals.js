// What the rules say to a client, as it is said at the table.

import { castOf } from "../table/cast.js";

/** No form has a place for these, and their names mean nothing to a player. */
const UNSHOWN_FIELDS = ["actor", "type", "only", "granted"];

/** @type {[RegExp, string][]} */
const REWORDINGS = [
  [/choose one that awaiting lists(, or none)?/, "choose another"],
  [/petition with scope next_roll/, "ask for “My next roll”"],
  [/the contest awaits (\w+)( from .+)?; send that/, "the table is waiting for another move$2"],
  [/send a petition( first| for the GM to rule on)/, "petition the game master"],
  [/leave (this|it) out/, "leave it empty"],
];

/** @param {string} text @param {Api["State"]} state */
export function atTheTable(text, state) {
  const cast = castOf(state);
  const named = state.contestants.reduce(
    (said, { id, name }) => said.split(`${name} (${id})`).join(cast.name(id)),
    text,
  );
  return REWORDINGS.reduce((said, [pattern, words]) => said.replace(pattern, words), named).replace(
    /(?<=\b(?:of|plays) )c\d+(?:, c\d+)*/g,
    (ids) => ids.split(", ").map(cast.name).join(", "),
  );
}

/** @param {import("../core/api.js").Problem} refusal @param {Api["State"]} state */
export function reworded(refusal, state) {
  refusal.faults = refusal.faults.map(({ field, detail }) => ({
    field: UNSHOWN_FIELDS.includes(field) ? "" : field,
    detail: atTheTable(field ? detail.replace(`${field}: `, "") : detail, state),
  }));
  refusal.message = refusal.faults[0].detail;
  return refusal;
}
