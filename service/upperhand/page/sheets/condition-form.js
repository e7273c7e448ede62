// A condition: its name, how long it holds and what it does.

import { h } from "../core/dom.js";
import { count, signed } from "../core/format.js";
import { standsFor } from "../ui/form.js";
import { says } from "../ui/live.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */

/** @param {Fields} condition */
export function conditionFields(condition) {
  const name = condition.text("name", "Condition", { required: true, placeholder: "Burning" });
  return h("div.stack", h("div.fields", name), effects(condition, "Lasts, rounds"));
}

/** The condition that a move gives, if any. What it does is asked once it has a name. @param {Fields} move @param {"inflicts" | "grants"} key */
export function givenCondition(move, key) {
  const condition = move.at(key);
  const label = key === "inflicts" ? "Inflicts" : "Grants";
  const rest = effects(condition, "More rounds");
  const oninput = () => (rest.hidden = !move.get(key) && !rest.contains(document.activeElement));
  const name = condition.text("name", label, { placeholder: "No condition" });
  const made = h("div.stack.given", { oninput }, name, rest);
  oninput();
  says(made, () => move.get(key) && `${label} ${conditionWords(move.get(key))}`);
  return standsFor(made, condition.path);
}

/** "Burning (3 damage a round, 2 rounds)". @param {Partial<Api["Condition"]>} condition */
export function conditionWords({ name, rounds, modifier, armor, damage, heals, stuns }) {
  const parts = [
    stuns && "stuns",
    modifier && `${withSign(modifier)} to rolls`,
    armor && `${withSign(armor)} armor`,
    damage && `${damage} damage a round`,
    heals && `heals ${heals} a round`,
    typeof rounds === "number" && (rounds ? count(rounds, "round") : "this round"),
  ].filter(Boolean);
  return `${name ?? "a condition"}${parts.length ? ` (${parts.join(", ")})` : ""}`;
}

/** A draft may hold what is no number yet. @param {number | string} value */
const withSign = (value) => (typeof value === "number" ? signed(value) : value);

/** @param {Fields} condition @param {string} lasting */
function effects(condition, lasting) {
  return h(
    "div.fields.tight",
    condition.number("rounds", lasting, { placeholder: "To the end" }),
    condition.number("modifier", "To their rolls", { placeholder: 0, signed: true }),
    condition.number("armor", "To their armor", { placeholder: 0, signed: true }),
    condition.number("damage", "Hurts a round", { placeholder: 0 }),
    condition.number("heals", "Heals a round", { placeholder: 0 }),
    condition.check("stuns", "Stuns"),
  );
}
