// Conditions in words.

import { h } from "../core/dom.js";
import { SRD_CONDITIONS, TURN_EDGES } from "../core/facts.js";
import { signed } from "../core/format.js";
import { abilityNames } from "../sheets/traits.js";

/** Those that someone has, each with what it does and how long it holds. @param {Api["ContestantState"]} who */
export function conditionList({ id, conditions = [] }) {
  const item = (/** @type {Api["HeldCondition"]} */ condition) => {
    const { name, modifier, armor, damage, heals, stuns, until, ends, save, dc, escape } = condition;
    const edge = condition.source === id ? ends?.replace("source", "own") : ends;
    const round = typeof until === "number" && `round ${until}`;
    const notes = [
      stuns && "cannot act",
      modifier && `${signed(modifier)} to rolls`,
      armor && `${signed(armor)} armor`,
      damage && `${damage} damage a round`,
      heals && `heals ${heals} a round`,
      ...[condition.counts_as ?? []].flat(),
      ...abilityNames(condition.abilities?.filter((each) => Object(each).name && Object(each).name !== name)),
      edge ? `${TURN_EDGES[edge]}${round ? ` in ${round}` : ""}` : round && `through ${round}`,
      save && `a DC ${dc} ${save} save ends it`,
      escape && `escape DC ${escape}`,
      condition.concentration && "by concentration",
    ];
    const isBad =
      [name, condition.counts_as ?? []]
        .flat()
        .some((each) => SRD_CONDITIONS.includes(each) && each !== "invisible") ||
      stuns ||
      damage ||
      (modifier ?? 0) < 0 ||
      (armor ?? 0) < 0;
    const isGood = heals || modifier || armor;
    return h(
      "li",
      h("span.badge", { class: isBad ? "warn" : Boolean(isGood) && "good" }, name),
      " ",
      notes.filter(Boolean).join(", "),
    );
  };
  return conditions.length > 0 && h("ul.conditions", conditions.map(item));
}
