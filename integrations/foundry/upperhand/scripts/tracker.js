// Foundry's combat tracker follows a d20 contest: who is in it, their order, the round and the turn.

import { tokenOf } from "./unseen.js";

// The server plays what happens at a turn's start and end, so dnd5e must not do it again.
const QUIETLY = { turnEvents: false };

/** `state` is the GM's. */
export async function writeTracker(contest, state) {
  const combat =
    game.combats.find((each) => each.active && each.scene?.id === contest.scene) ??
    (await Combat.create({ scene: contest.scene, active: true }));
  if (!combat) return;
  const combatantOf = (tokenId) => combat.combatants.find((each) => each.tokenId === tokenId);
  const wanted = combatantsOf(contest, state);
  const added = wanted.filter(({ tokenId }) => !combatantOf(tokenId));
  const changed = wanted.flatMap((fields) => {
    const held = combatantOf(fields.tokenId);
    const differs = held && Object.entries(fields).some(([name, value]) => held[name] !== value);
    return differs ? [{ _id: held.id, ...fields }] : [];
  });
  if (added.length) await combat.createEmbeddedDocuments("Combatant", added, { ...QUIETLY });
  if (changed.length) await combat.updateEmbeddedDocuments("Combatant", changed, { ...QUIETLY });
  const place = combat.turns.findIndex(({ tokenId }) => tokenId === state.turns[0]);
  const now = { round: state.turn_order?.length ? state.round : 0, turn: place < 0 ? null : place };
  if (now.round !== combat.round || now.turn !== combat.turn) await combat.update(now, { ...QUIETLY });
}

function combatantsOf(contest, state) {
  const initiatives = initiativesOf(state);
  return state.contestants.flatMap(({ id, out, removed, unseen, death_saves: saves }) => {
    const token = tokenOf(contest, id);
    if (!token) return [];
    return {
      tokenId: id,
      sceneId: contest.scene,
      actorId: token.actorId,
      hidden: Boolean(token.hidden || unseen),
      // The dying still have turns.
      defeated: Boolean(removed || (out && !saves)),
      initiative: initiatives.get(id) ?? null,
    };
  });
}

/** Foundry sorts by initiative alone, so whoever ties or has delayed gets a little less than the one before. */
function initiativesOf({ turn_order = [], contestants }) {
  const initiatives = new Map();
  let last = Infinity;
  for (const id of turn_order) {
    const rolled = contestants.find((each) => each.id === id).initiative ?? 0;
    last = rolled < last ? rolled : Math.round(100 * last - 1) / 100;
    initiatives.set(id, last);
  }
  return initiatives;
}
