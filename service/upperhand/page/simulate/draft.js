// What is being built. It belongs to this tab, and outlives a reload.

import { go } from "../core/address.js";
import { get } from "../core/api.js";
import { isSame, merged } from "../core/merge.js";
import { toast } from "../ui/toast.js";
import { blankSetup, rulesetOf } from "./written.js";

/** @typedef {import("./written.js").Written} Written */
/**
 * @typedef {object} Draft
 * @property {Written} setup
 * @property {boolean} [edited] whether `setup` has work in it that would be lost
 * @property {Written[]} [earlier] the set-ups that others took the place of, latest first
 * @property {Api["Roster"] & {name: string}} [roster]
 * @property {Record<string, any>} question the chosen `kind`, and under each kind what is typed for it
 * @property {string} [asked] the id of the last job that was run from `setup`
 * @property {{job: string, setup: Written}} [sent] the last job that was run, and what from, whatever came after
 * @property {Api["Fault"][]} [faults] what is unfinished in a file that has just been opened
 * @property {Api["World"]} [ownWorld] the world that was written in `setup` until another was chosen
 */

const STORED = "upperhand.draft";
const KEPT_SETUPS = 8;

export const EXAMPLES = new Map([
  ["dragon", "The dragon's lair"],
  ["drowned-chapel", "The drowned chapel"],
  ["barrow", "The barrow"],
  ["marsh-road", "The marsh road"],
  ["duel", "Duel"],
  ["bridge-ambush", "Bridge ambush"],
  ["skirmish", "Skirmish"],
  ["combat-cooking", "Combat Cooking"],
  ["chase", "Chase through the market"],
  ["trial", "The trial"],
  ["poker-night", "Poker night"],
  ["rooftop", "Rooftop"],
  ["witch-hunt", "Witch hunt"],
  ["swordplay", "Swordplay"],
]);

/** @param {string} name @returns {Promise<Written>} */
export const example = (name) => get(`/page/examples/${name}.json`);

/** @returns {Draft | null} */
export const storedDraft = () => JSON.parse(sessionStorage.getItem(STORED) ?? "null");

/** @returns {Promise<Draft>} */
export async function loadDraft() {
  return storedDraft() ?? { setup: await example("dragon"), question: { kind: "simulation" } };
}

/** @param {Draft} draft */
export function saveDraft(draft) {
  sessionStorage.setItem(STORED, JSON.stringify(draft));
}

/** @param {Draft} draft @param {string} job the id of a job that was just run from it */
export function saveAsked(draft, job) {
  saveDraft({ ...draft, asked: job, sent: { job, setup: draft.setup } });
}

/** A job's set-up with its references to what is stored, if this tab still has it. @param {string} job */
export function sentWith(job) {
  const sent = storedDraft()?.sent;
  return sent?.job === job ? sent.setup : undefined;
}

/**
 * Open the builder with some parts of the draft changed, and offer to take back that change alone.
 * @param {Partial<Draft>} parts @param {string} said @param {Draft} [from] if the change has already been begun
 */
export async function changeDraft(parts, said, from) {
  const before = from ?? (await loadDraft());
  const after = structuredClone({ ...before, asked: undefined, ...parts });
  openUndoably(after, said, (now) => {
    const typed = !isSame(now.setup, after.setup) && { asked: undefined, edited: true };
    return { ...merged(after, now, before), ...typed };
  });
}

/** @param {Draft} draft @param {string} said @param {(now: Draft) => Draft} undone */
function openUndoably(draft, said, undone) {
  const open = (/** @type {Draft} */ opened) => {
    saveDraft(opened);
    go("/simulate");
  };
  open(draft);
  toast(said, { undo: () => open(undone(storedDraft() ?? draft)) });
}

/**
 * Open another set-up, with no question asked of it yet. The present one is kept if there is work in it, or if
 * the other is of another ruleset.
 * @param {Written} setup @param {string} said @param {Partial<Draft>} [parts]
 */
export async function openSetup(setup, said, parts) {
  const before = await loadDraft();
  const isKept = before.edited || rulesetOf(before.setup) !== rulesetOf(setup);
  const others = (before.earlier ?? []).filter((each) => !isSame(each, setup) && !isSame(each, before.setup));
  const edited = Boolean(before.earlier?.some((each) => isSame(each, setup)));
  const earlier = [...(isKept ? [before.setup] : []), ...others].slice(0, KEPT_SETUPS);
  // A redraw keeps folds open by their names, which mean others in another set-up.
  for (const fold of document.querySelectorAll("details")) fold.open = false;
  const fresh = { asked: undefined, ownWorld: undefined, question: { kind: "simulation" } };
  openUndoably({ ...before, setup, edited, earlier, ...fresh, ...parts }, said, (now) => {
    if (!now.edited || isSame(now.setup, setup)) return before;
    toast("What you typed since is kept under “Back to”.");
    return { ...before, earlier: [now.setup, ...(before.earlier ?? [])].slice(0, KEPT_SETUPS) };
  });
}

/** Sheets do not translate between rulesets, so each has set-ups of its own. @param {Draft} draft @param {import("./written.js").Ruleset} ruleset */
export function setupIn({ earlier }, ruleset) {
  return earlier?.find((setup) => rulesetOf(setup) === ruleset) ?? blankSetup(ruleset);
}

/**
 * Take up what a job made of a set-up. It carries on the draft that the job was run from, or else opens anew.
 * @param {string} job its id @param {Written} setup @param {string} said @param {string} [kind] the question to offer
 */
export function adopt(job, setup, said, kind = "simulation") {
  const draft = storedDraft();
  if (draft?.asked !== job) return openSetup(setup, said, { edited: true, question: { kind } });
  return changeDraft({ setup, edited: true, question: { ...draft.question, kind } }, said);
}
