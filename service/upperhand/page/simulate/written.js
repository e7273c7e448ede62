// What the builder writes: the set-up of one contest, or an adventure.

import { get } from "../core/api.js";
import { D20_SIGNS } from "../core/facts.js";
import { listed } from "../core/format.js";
import { termsOf } from "../sheets/terms-form.js";

/** @typedef {Api["Setup"] | Api["Adventure"]} Written */
/** @typedef {import("../sheets/traits.js").Ruleset} Ruleset */

/** @type {Partial<Record<Ruleset, string>>} */
const FAIR_WORLDS = { dice: "Fair play", cards: "Fair play (cards)" };

/** @param {Written} written @returns {written is Api["Adventure"]} */
export const isAdventure = (written) => "scenes" in written;

/** @param {Written} written @returns {Ruleset} */
export function rulesetOf(written) {
  const { ruleset, world } = written;
  const named = ruleset ?? (typeof world === "object" ? world?.ruleset : null);
  if (named) return named;
  const cast = troopsOf(written).flatMap((troop) => troop.contestants);
  return cast.some((sheet) => D20_SIGNS.some((key) => key in sheet)) ? "d20" : "dice";
}

/** It, under the name that a job's request has for it. @param {Written} written */
export const asRequest = (written) => (isAdventure(written) ? { adventure: written } : { contest: written });

/** The set-up or the adventure that a result holds. @param {{contest?: object | null, adventure?: object | null}} holder */
export const writtenIn = ({ contest, adventure }) => /** @type {Written} */ (adventure ?? contest);

/** Every list of contestants by its name: the sides, or the party and each scene's foes. @param {Written} written */
export function troopsOf(written) {
  const troops = isAdventure(written)
    ? [
        { name: written.party.name ?? "Party", contestants: written.party.contestants },
        ...written.scenes.flatMap(({ name, foes }) =>
          foes ? { name: name ?? "A scene", contestants: foes } : [],
        ),
      ]
    : written.sides;
  return troops.map(({ name, contestants }, index) => ({ name: name ?? `Side ${index + 1}`, contestants }));
}

/** @returns {Promise<Api["World"][]>} */
export const exampleWorlds = async () => (await get("/v1/examples/worlds")).items;

/** @param {Api["World"][]} worlds @param {Ruleset} ruleset */
export const fairTerms = (worlds, ruleset) =>
  worlds.find((world) => world.name === FAIR_WORLDS[ruleset])?.terms ?? {};

/** @param {Record<string, any>} fair @param {Record<string, any>} holding the terms of a contest, its world's included */
export const isFair = (fair, holding) =>
  Object.entries(fair).every(([key, value]) => String(holding[key]) === String(value));

/** @param {Ruleset} ruleset @returns {Api["Setup"]} */
export function blankSetup(ruleset) {
  const side = (/** @type {string} */ name, /** @type {string} */ who) => ({
    name,
    contestants: [{ name: who }],
  });
  return { ruleset, sides: [side("Party", "Hero"), side("Foes", "Foe")] };
}

/** Whether it is still the card that a new side or scene starts with. @param {Api["Contestant"]} contestant */
export function isPlaceholder({ name, ...rest }) {
  const isWritten = (/** @type {[string, unknown]} */ [key, value]) =>
    key !== "control" && !["{}", "[]", undefined].includes(JSON.stringify(value));
  return ["Hero", "Foe", "Newcomer"].includes(name ?? "") && !Object.entries(rest).some(isWritten);
}

/** The first side sets out, and the rest wait in the first scene. @param {Api["Setup"]} setup @returns {Api["Adventure"]} */
export function asAdventure(setup) {
  const { sides, ...shared } = structuredClone(setup);
  delete shared.seed;
  const [party, ...others] = sides;
  const foes = others.flatMap(({ contestants, surprised }) =>
    contestants.map((foe) => (surprised ? { ...foe, surprised } : foe)),
  );
  const races = { for_party: takeRace(party), for_foes: takeRace(others[0]) };
  return { ...shared, party, scenes: [{ name: others[0]?.name ?? "First scene", foes, ...races }] };
}

/** Takes off a side what an adventure keeps in a scene. @param {Api["Side"]} [side] */
function takeRace(side) {
  if (!side) return undefined;
  const { head_start, lead, goal } = side;
  for (const key of /** @type {const} */ (["head_start", "lead", "goal"])) delete side[key];
  return head_start || lead || goal ? { head_start, lead, goal } : undefined;
}

/** One scene as a contest of its own. @param {Api["Adventure"]} adventure @param {Api["Scene"]} scene @returns {Api["Setup"]} */
export function sceneSetup(adventure, scene) {
  const { party, ruleset, world } = adventure;
  const front = scene.front?.map(folded);
  const ranked = (/** @type {Api["Contestant"]} */ hero) => {
    const isFront = [hero.name, hero.id].some((name) => name && front?.includes(folded(name)));
    return front ? { ...hero, rank: /** @type {"front" | "back"} */ (isFront ? "front" : "back") } : hero;
  };
  const name = party.name ?? "Party";
  const sides = [
    {
      name,
      ...scene.for_party,
      contestants: party.contestants.map(ranked),
      surprised: party.surprised || scene.surprised === "party" || undefined,
    },
    {
      name: [scene.foes_name, "Foes", "Their foes"].find((each) => each && folded(each) !== folded(name)),
      ...scene.for_foes,
      contestants: scene.foes ?? [],
      surprised: scene.surprised === "foes" || undefined,
    },
  ];
  return structuredClone({
    name: scene.name,
    ruleset,
    world,
    ...termsOf(adventure),
    ...termsOf(scene),
    sides,
  });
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
      // An id that someone chose may be named in a plan.
      const id = /^c\d+$/.test(entrant.id) ? undefined : entrant.id;
      const copy = { ...entrant, id, character: undefined };
      const last = contestants.at(-1);
      if (last && likeness(last) === likeness(copy)) last.count = (last.count ?? 1) + 1;
      else contestants.push(copy);
    }
    return { ...side, contestants };
  });
  return { ...resolved, seed: undefined, sides };
}

/** Says so if stored characters became typed sheets between one set-up and another. @param {Written | Api["ResolvedSetup"]} before @param {Written} after */
export function copiesNote(before, after) {
  const stored = (/** @type {any} */ written) =>
    troopsOf(written).flatMap((troop) => troop.contestants.filter((each) => each.character));
  const kept = stored(after).map((each) => each.character);
  const copied = stored(before).filter((each) => !kept.includes(each.character));
  if (!copied.length) return "";
  const names = listed(copied.map((each) => each.name ?? "a stored character"));
  return `It has a typed sheet for ${names}, so those wounds cannot be carried back.`;
}

/** @param {Api["Contestant"]} contestant */
const likeness = (contestant) => JSON.stringify({ ...contestant, count: undefined });

/** @param {string} name */
export const folded = (name) => name.trim().toLowerCase().replaceAll("’", "'");

/** A copy with the server's edits made: a mend, or a coach's tactics. @param {Written} written @param {readonly Api["Edit"][]} edits @returns {Written} */
export function withEdits(written, edits) {
  const copy = structuredClone(written);
  for (const { path, value } of edits) {
    const holder = path.slice(0, -1).reduce((outer, step) => (outer[step] ??= {}), Object(copy));
    const key = path[path.length - 1];
    if (value !== null) holder[key] = value;
    else if (Array.isArray(holder)) holder.splice(Number(key), 1);
    else delete holder[key];
  }
  return copy;
}
