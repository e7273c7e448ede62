// Under dnd5e, a contestant enters with the actor's hit points, and what befalls it is written back.

import { notify } from "./api.js";
import { tokenOf } from "./unseen.js";

const HP = "system.attributes.hp";

/** @returns {{ value: number, max: number, temp?: number, tempmax?: number } | undefined} */
const hitPointsOf = (actor) => (game.system.id === "dnd5e" ? actor?.system.attributes?.hp : undefined);

const fullOf = (hp) => hp.max + (hp.tempmax ?? 0);

/** A sheet with another maximum than the actor's is left as it is. */
export function withPresentHitPoints(sheet, actor) {
  const hp = hitPointsOf(actor);
  if (!hp?.max || (sheet.max_hp ?? sheet.hp) !== hp.max) return sheet;
  const pools = hp.temp ? { ...sheet.pools, Temporary: hp.temp } : sheet.pools;
  return { ...sheet, hp: hp.value, max_hp: hp.value < fullOf(hp) ? fullOf(hp) : undefined, pools };
}

/** The ids of the tokens whose actors can take what the contest says. The GM is told of the others. */
export function writableAmong(tokens, state) {
  const obstacle = ({ id, actor }) => {
    const entered = state.contestants.find((each) => each.id === id);
    const hp = hitPointsOf(actor);
    if (tokens.some((other) => other.id !== id && other.actor === actor)) return "another token shares it";
    return entered.hp === hp?.value && entered.max_hp === fullOf(hp)
      ? null
      : "its hit points are not the sheet's";
  };
  for (const token of tokens.filter(obstacle)) {
    notify("warn", `${token.name}: nothing is written back to the actor, because ${obstacle(token)}.`);
  }
  return tokens.filter((token) => !obstacle(token)).map(({ id }) => id);
}

/** Only what differs between the two states is written, so the table's other changes to an actor stay. */
export async function writeActors(contest, before, state) {
  for (const now of state.contestants.filter(({ id }) => contest.writable.includes(id))) {
    const actor = tokenOf(contest, now.id)?.actor;
    if (!actor) continue;
    const was = before.contestants.find(({ id }) => id === now.id);
    const old = fieldsOf(was, actor);
    const changed = Object.entries(fieldsOf(now, actor)).filter(([path, value]) => value !== old[path]);
    if (changed.length) await actor.update(Object.fromEntries(changed));
    const [had, has] = [was, now].map(statusesOf);
    for (const { id } of CONFIG.statusEffects.filter(({ id }) => had.has(id) !== has.has(id))) {
      await actor.toggleStatusEffect(id, { active: has.has(id), overlay: id === "dead" });
    }
  }
}

function fieldsOf({ hp, max_hp, pools, death_saves: saves }, actor) {
  return {
    [`${HP}.value`]: hp,
    [`${HP}.temp`]: pools?.Temporary ?? 0,
    [`${HP}.tempmax`]: max_hp - (hitPointsOf(actor)?.max ?? 0),
    "system.attributes.death.success": saves && !saves.stable ? saves.successes : 0,
    "system.attributes.death.failure": saves && !saves.stable ? saves.failures : 0,
  };
}

function statusesOf({ conditions = [], out, yielded, removed, death_saves: saves }) {
  const names = conditions.flatMap(({ name, counts_as = [] }) => [name, ...counts_as]);
  const isDown = out && !yielded && !removed;
  const fate = [isDown && (saves ? "unconscious" : "dead"), saves?.stable && "stable"];
  return new Set([...names, ...fate].filter(Boolean).map((name) => name.toLowerCase()));
}
