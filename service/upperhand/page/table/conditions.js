// Conditions in words.

import { h } from "../core/dom.js";
import { signed } from "../core/format.js";

/** Those that someone has, each with what it does and how long it holds. @param {Api["ContestantState"]} who */
export function conditionList({ conditions = [] }) {
  const item = (/** @type {Api["HeldCondition"]} */ condition) => {
    const { name, modifier, armor, damage, heals, stuns, until } = condition;
    const notes = [
      stuns && "cannot act",
      modifier && `${signed(modifier)} to rolls`,
      armor && `${signed(armor)} armor`,
      damage && `${damage} damage a round`,
      heals && `heals ${heals} a round`,
      typeof until === "number" && `through round ${until}`,
    ];
    const isBad = stuns || damage || (modifier ?? 0) < 0 || (armor ?? 0) < 0;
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
