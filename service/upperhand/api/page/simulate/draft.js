// The set-up that is being built. It belongs to this tab, and outlives a reload.

import { go } from "../core/address.js";
import { get } from "../core/api.js";
import { toast } from "../ui/toast.js";

/**
 * `aside` is the set-up of the other ruleset, and `asked` the id of the last job that was run from `setup`.
 * @typedef {object} Draft
 * @property {Api["Setup"]} setup
 * @property {Api["Setup"]} [aside]
 * @property {Api["Roster"] & {name: string}} [roster]
 * @property {Record<string, any>} question
 * @property {string} [asked]
 */

const STORED = "upperhand.draft";

export const EXAMPLES = new Map([
  ["duel", "Duel"],
  ["bridge-ambush", "Bridge ambush"],
  ["skirmish", "Skirmish"],
  ["combat-cooking", "Combat Cooking"],
  ["witch-hunt", "Witch hunt"],
  ["swordplay", "Swordplay"],
]);

/** @param {string} name @returns {Promise<Api["Setup"]>} */
export const example = (name) => get(`/page/examples/${name}.json`);

/** @returns {Draft | null} */
export const storedDraft = () => JSON.parse(sessionStorage.getItem(STORED) ?? "null");

/** @returns {Promise<Draft>} */
export async function loadDraft() {
  return storedDraft() ?? { setup: await example("duel"), question: { kind: "simulation" } };
}

/** @param {Draft} draft */
export function saveDraft(draft) {
  sessionStorage.setItem(STORED, JSON.stringify(draft));
}

/** Open the builder with other parts in the draft, and offer the way back. @param {Partial<Draft>} parts @param {string} said */
export async function replaceDraft(parts, said) {
  const before = await loadDraft();
  const open = (/** @type {Draft} */ draft) => {
    saveDraft(draft);
    go("/simulate");
  };
  open({ ...before, asked: undefined, question: { kind: before.question.kind }, ...parts });
  toast(said, { undo: () => open(before) });
}

/** @param {Api["Setup"]} setup */
export const rulesetOf = (setup) => setup.ruleset ?? "dice";

/** @param {"dice" | "cards"} ruleset @returns {Api["Setup"]} */
export function blankSetup(ruleset) {
  const side = (/** @type {string} */ name, /** @type {string} */ who) => ({
    name,
    contestants: [{ name: who }],
  });
  return { ruleset, sides: [side("Party", "Hero"), side("Foes", "Foe")] };
}

/**
 * A set-up from a log, as a person would write it: copies are one contestant with a count again.
 * @param {Api["ResolvedSetup"]} resolved @returns {Api["Setup"]}
 */
export function editable(resolved) {
  const sides = resolved.sides.map((side) => {
    /** @type {Api["Contestant"][]} */
    const contestants = [];
    for (const entrant of side.contestants) {
      const copy = { ...entrant, id: undefined, character: undefined };
      const last = contestants.at(-1);
      if (last && likeness(last) === likeness(copy)) last.count = (last.count ?? 1) + 1;
      else contestants.push(copy);
    }
    return { name: side.name, contestants };
  });
  return { ...resolved, seed: undefined, sides };
}

/** @param {Api["Contestant"]} contestant */
const likeness = (contestant) => JSON.stringify({ ...contestant, count: undefined });
