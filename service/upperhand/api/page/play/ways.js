// The attacks, improvising and reputation are one choice, since a move takes one of them.

import { fill, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { Fields, plainOptions } from "../ui/fields.js";

/** `says` goes into the command, and `extra` is a field that this way alone needs. */
/** @typedef {{label: string, note?: string, says: object, extra?: () => HTMLElement}} Way */

/** Nothing if there is only the plain roll. @param {Fields} fields @param {Api["Awaiting"]} awaiting */
export function wayField(fields, awaiting) {
  const ways = waysOf(fields, awaiting);
  if (ways.every((way) => Object.keys(way.says).length === 0)) return null;
  const chosen = {
    attack: String(
      Math.max(
        0,
        ways.findIndex((way) => way.label === awaiting.attack),
      ),
    ),
  };
  const choice = new Fields(chosen).choice(
    "attack",
    "With",
    ways.map(({ label, note }, index) => [String(index), label, note]),
  );
  const extras = h("div.extra");
  let said = {};
  const apply = () => {
    const way = ways[Number(chosen.attack)];
    for (const key of Object.keys(said)) fields.set(key, undefined);
    said = way.says;
    Object.assign(fields.root, said);
    fill(extras, way.extra?.());
  };
  choice.addEventListener("change", apply);
  apply();
  return [choice, extras];
}

/** @param {Fields} fields @param {Api["Awaiting"]} awaiting */
function waysOf(fields, { attack, attacks, max_improvise, reputation, skill }) {
  /** @type {Way[]} */
  const ways = (attacks ?? []).map((each) => {
    const harm = each.harms === "next_roll" ? "hindrance" : `to ${each.harms}`;
    const note = [
      each.skill,
      `${each.dice ?? each.damage} ${harm}`,
      each.uses && `${count(each.uses, "use")} left`,
    ];
    return { label: each.name, note: note.filter(Boolean).join(" · "), says: { attack: each.name } };
  });
  if (typeof max_improvise === "number") {
    const extra = () => fields.number("improvise", "Improvised damage", { hint: `up to ${max_improvise}` });
    const way = { label: "Improvise", note: "Costs fatigue", says: { improvise: max_improvise }, extra };
    ways.splice(attack ? ways.length : 0, 0, way);
  } else if (!attack) {
    ways.unshift({ label: skill ?? "A plain roll", says: {} });
  }
  if (reputation?.length) {
    const extra = () => fields.select("skill", "Famous for", plainOptions(reputation));
    ways.push({
      label: "Reputation",
      note: "Talk them down",
      says: { reputation: true, skill: reputation[0] },
      extra,
    });
  }
  return ways;
}
