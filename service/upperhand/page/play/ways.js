// The ways to make a move: attacks, aids, improvising and reputation. A move takes one of them.

import { CONTESTANTS } from "../core/facts.js";
import { count } from "../core/format.js";
import { rechargeInWords } from "../sheets/traits.js";

export const USUAL = "The usual";

/**
 * `says` goes into the command. It picks at `most` so many of its `targets`. `skill` is what it rolls, if
 * anything, `dice` its damage or healing, and `payers` the most effort that each attribute can give it.
 * @typedef {object} Way
 * @property {"attack" | "ploy" | "aid" | "improvise" | "plain" | "reputation"} kind
 * @property {string} key
 * @property {string} label
 * @property {string} [note]
 * @property {object} says
 * @property {string[]} targets
 * @property {number} most
 * @property {string | null} [skill]
 * @property {string | null} [dice]
 * @property {Record<string, number> | null} [payers]
 */

/** @param {Api["Awaiting"]} awaiting @returns {Way[]} */
export function waysOf(awaiting) {
  const { attack, attacks, aids, max_improvise, reputation, skill, effort_from: payers } = awaiting;
  const targets = awaiting.plain_targets ?? awaiting.targets ?? [];
  const plain = { targets, most: 1, skill, payers, says: {} };
  /** @type {Way[]} */
  const others = [];
  if (typeof max_improvise === "number") {
    // Whoever has no usual attack for a clash may be one whose plan is only to defend.
    if (awaiting.clash && !attack)
      others.push({ ...plain, kind: "plain", key: "plain", label: USUAL, note: plainNote(awaiting) });
    others.push({
      ...plain,
      kind: "improvise",
      key: "improvise",
      label: "Improvise",
      note: "Costs fatigue",
      payers: awaiting.improvise_effort_from ?? payers,
    });
  } else if ((!attack || awaiting.plain) && (awaiting.command === "react" || targets.length > 0)) {
    others.push({
      ...plain,
      kind: "plain",
      key: "plain",
      label: (awaiting.plain ? null : skill) ?? "A plain roll",
      note: awaiting.plain ? "Keeps the ploy" : drawbacks(awaiting.power).join(" · "),
      says: awaiting.plain ? { plain: true } : {},
    });
  }
  const own = (attacks ?? []).map((each) => attackWay(each, awaiting));
  const moves = [...own, ...(aids ?? []).map(aidWay)];
  const ways = attack ? [...moves, ...others] : [...others, ...moves];
  if (reputation?.length) {
    const says = { reputation: true };
    ways.push({
      ...plain,
      kind: "reputation",
      key: "reputation",
      label: "Reputation",
      note: "Talk them down",
      says,
    });
  }
  return ways;
}

/** What a roll with no move from the sheet rolls, and costs. @param {Api["Awaiting"]} awaiting */
export const plainNote = ({ skill, power }) => [`With ${skill}`, ...drawbacks(power)].join(" · ");

/** Its uses are left out where the move's own run out first. @param {Api["PowerDraw"] | null} [power] @param {number | null} [moveUses] */
function drawbacks(power, moveUses) {
  if (!power) return [];
  const { uses, tax, taxes, windup, backfire } = power;
  return [
    tax && `costs ${count(tax, `${taxes} wound`)}`,
    uses && uses < (moveUses ?? Infinity) && `${count(uses, "use")} left`,
    windup && `${count(windup, "round")} to ready again`,
    backfire && `backfires for ${backfire}`,
  ].filter(Boolean);
}

/** The way that is taken when the command names none. @param {Way[]} ways @param {Api["Awaiting"]} awaiting */
export const usualWay = (ways, { attack }) => ways.find((way) => way.key === `move ${attack}`) ?? ways.at(0);

/** @param {Api["AttackChoice"]} attack @param {Api["Awaiting"]} awaiting @returns {Way} */
function attackWay(attack, awaiting) {
  const { name, skill, dice, damage, harms, harmless, inflicts, ploy } = attack;
  const isPloy = typeof ploy === "number";
  const harm = `${dice ?? damage} ${harms === "next_roll" ? "hindrance" : `to ${harms}`}`;
  const targets = attack.targets ?? awaiting.targets ?? [];
  return {
    ...shared(attack, targets, [skill, isPloy ? `+${ploy} on a win` : !harmless && harm, inflicts?.name]),
    kind: isPloy ? "ploy" : "attack",
    says: { attack: name },
    payers: attack.effort_from ?? awaiting.effort_from,
  };
}

/** @param {Api["AidChoice"]} aid @returns {Way} */
function aidWay(aid) {
  const { name, skill, dice, heals, revives, cures, grants } = aid;
  const notes = [
    skill,
    heals && `heals ${dice ?? heals}`,
    revives && "revives",
    cures && `ends ${cures}`,
    grants?.name,
  ];
  return {
    ...shared(aid, aid.targets ?? [], notes),
    kind: "aid",
    says: { aid: name },
    payers: aid.effort_from,
  };
}

/** @param {Api["AttackChoice"] | Api["AidChoice"]} move @param {string[]} targets @param {unknown[]} notes */
function shared({ name, skill, dice, uses, tax, recharge, power, max_targets: most = 1 }, targets, notes) {
  const limits = [
    most > 1 && (most >= CONTESTANTS ? "everyone" : `up to ${most}`),
    tax && `${tax} fatigue`,
    uses && uses <= (power?.uses ?? uses) && `${count(uses, "use")} left`,
    rechargeInWords(recharge),
  ];
  const note = [...notes, ...limits, ...drawbacks(power, uses)].filter(Boolean).join(" · ");
  return { key: `move ${name}`, label: name, note, targets, most, skill, dice };
}
