// What a proposal may be asked for: where its foes come from, and which of them will do.

import { get, getAll, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { termsOf } from "../sheets/terms-form.js";
import { fold } from "../ui/blocks.js";
import { updateLive } from "../ui/live.js";
import { report } from "../ui/toast.js";
import { rowsOf } from "./roster.js";
import { rulesetOf, troopsOf } from "./written.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {import("../ui/fields.js").Fields} Fields */

const OTHER_SIDES = "other sides";
const DROPPED = "dropped file";

/** Those that need no look at the Library, the usual one first. @param {Draft} draft @returns {[string, string][]} */
function sourcesAtHand({ setup, roster }) {
  /** @type {[string, string][]} */
  const sources = [[OTHER_SIDES, "The foes in this set-up"]];
  if (rulesetOf(setup) === "d20") sources.unshift(["starter", "The starter monsters"]);
  if (roster?.ruleset === rulesetOf(setup)) sources.unshift([DROPPED, roster.name]);
  return sources;
}

/** @param {Fields} asked @param {Draft} draft */
export function sourceField(asked, draft) {
  const [[, usual], ...sources] = sourcesAtHand(draft);
  const menu = h(
    "div",
    asked.select("roster", "Foes from", () => [["", usual], ...sources]),
  );
  getAll("/v1/rosters", { query: { limit: 2000 } })
    // The list does not say which ruleset each is for.
    .then((/** @type {Api["Entry"][]} */ entries) =>
      Promise.all(entries.map(({ id }) => get(`/v1/rosters/${id}`))),
    )
    .then((/** @type {Api["KeptRoster"][]} */ stored) => {
      for (const { id, name, ruleset } of stored)
        if (ruleset === rulesetOf(draft.setup)) sources.push([id, name ?? "Roster"]);
      updateLive(menu);
    })
    .catch(report);
  return menu;
}

/** @param {Fields} asked @param {Draft} draft */
export function wishFields(asked, { setup }) {
  const isD20 = rulesetOf(setup) === "d20";
  return [
    fold(
      "Which foes",
      h(
        "div.fields.tight",
        isD20 && asked.list("types", "Types", { placeholder: "Any" }),
        isD20 && asked.text("challenge", "Challenge", { placeholder: "Such as 1/4..3" }),
        asked.list("names", "Names with", { placeholder: "Any" }),
        asked.text("require", "Must include", { placeholder: "Nobody" }),
        asked.number("max_foes", "Most foes", { placeholder: 12 }),
        asked.number("max_minutes", "Most minutes", { placeholder: "Any" }),
      ),
      isD20 && asked.check("unplayed", "Allow abilities that are not played"),
    ),
    fold(
      "A whole day",
      h(
        "div.fields.tight",
        asked.number("fights", "Fights", { placeholder: 1 }),
        asked.number("rests", "Short rests", { placeholder: "One for two fights" }),
      ),
    ),
  ];
}

/** All of a proposal's request but its target. @param {Record<string, any>} typed @param {Draft} draft */
export function wishesOf(typed, draft) {
  const { types, challenge, names, require, max_foes, max_minutes, unplayed, fights, rests } = typed;
  const { setup } = draft;
  const [party, ...others] = troopsOf(setup);
  const source = typed.roster ?? sourcesAtHand(draft)[0][0];
  const dropped = source === DROPPED ? draft.roster : undefined;
  // When and how they came into this set-up is no part of them.
  const foes = others
    .flatMap((side) => side.contestants)
    .map((foe) => ({ ...foe, count: undefined, arrives: undefined, surprised: undefined }))
    .filter((foe, index, all) => !foe.name || all.findIndex(({ name }) => name === foe.name) === index);
  if (source === OTHER_SIDES && !foes.length)
    throw new Problem({ field: "roster", detail: "This set-up has no foes. Add some, or drop a roster." });
  return {
    ...{ types, challenge, names, require, max_foes, max_minutes, unplayed, fights, rests },
    name: `For ${party.name}`.slice(0, 100),
    party: party.contestants,
    roster: dropped ? rowsOf(dropped) : source === OTHER_SIDES ? foes : { stored: source },
    contest: { ruleset: setup.ruleset, world: setup.world, ...termsOf(setup), ...dropped?.terms },
  };
}
