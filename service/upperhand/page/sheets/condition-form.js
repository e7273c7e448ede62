// A condition: its name, how long it holds and what it does.

import { h } from "../core/dom.js";
import { SCORES, SRD_CONDITIONS, TURN_EDGES } from "../core/facts.js";
import { capital, count, signed } from "../core/format.js";
import { fold } from "../ui/blocks.js";
import { plainOptions } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { says } from "../ui/live.js";
import { abilitiesForm } from "./ability-form.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */
/** @typedef {import("./traits.js").Ruleset} Ruleset */

/** @param {Ruleset} ruleset */
const knownIn = (ruleset) => (ruleset === "d20" ? SRD_CONDITIONS : undefined);

/** @param {Fields} condition @param {Ruleset} ruleset */
export function conditionFields(condition, ruleset) {
  const suggest = knownIn(ruleset);
  const name = condition.text("name", "Condition", {
    required: true,
    placeholder: suggest ? "Prone" : "Burning",
    suggest,
  });
  return h("div.stack", h("div.fields", name), effects(condition, "Lasts, rounds", ruleset));
}

/** The condition that a move gives, if any. What it does is asked once it has a name. @param {Fields} move @param {"inflicts" | "grants"} key @param {Ruleset} ruleset */
export function givenCondition(move, key, ruleset) {
  const condition = move.at(key);
  const label = key === "inflicts" ? "Inflicts" : "Grants";
  const rest = effects(condition, ruleset === "d20" ? "Lasts, rounds" : "More rounds", ruleset);
  const oninput = () => (rest.hidden = !move.get(key) && !rest.contains(document.activeElement));
  const name = condition.text("name", label, { placeholder: "No condition", suggest: knownIn(ruleset) });
  const made = h("div.stack.given", { oninput }, name, rest);
  oninput();
  says(made, () => move.get(key) && `${label} ${conditionWords(move.get(key))}`);
  return standsFor(made, condition.path);
}

/** "Burning (3 damage a round, 2 rounds)". @param {Partial<Api["Condition"]>} condition */
export function conditionWords({ name, rounds, modifier, armor, damage, heals, stuns, ends }) {
  const parts = [
    stuns && "stuns",
    modifier && `${withSign(modifier)} to rolls`,
    armor && `${withSign(armor)} armor`,
    damage && `${damage} damage a round`,
    heals && `heals ${heals} a round`,
    typeof rounds === "number" && (rounds ? count(rounds, "round") : "this round"),
    ends && TURN_EDGES[ends],
  ].filter(Boolean);
  return `${name ?? "a condition"}${parts.length ? ` (${parts.join(", ")})` : ""}`;
}

/** A draft may hold what is no number yet. @param {number | string} value */
const withSign = (value) => (typeof value === "number" ? signed(value) : value);

/** @param {Fields} condition @param {string} lasting @param {Ruleset} ruleset */
function effects(condition, lasting, ruleset) {
  const edges = Object.entries(TURN_EDGES).map(
    ([edge, words]) => /** @type {const} */ ([edge, capital(words)]),
  );
  const ending = h(
    "div.fields",
    condition.number("rounds", lasting, { placeholder: "To the end" }),
    condition.select("ends", "Holds", [["", "By the rounds"], ...edges]),
  );
  // A condition's abilities may give conditions in turn, so they are drawn only when they are asked for.
  const abilities = fold("Abilities while it holds");
  const draw = () => abilities.lastElementChild?.append(abilitiesForm(condition, ruleset));
  if (condition.get("abilities")) draw();
  else abilities.addEventListener("toggle", draw, { once: true });
  return h("div.stack", ending, ruleset === "d20" ? waysOut(condition) : changes(condition), abilities);
}

/** A saving throw and its DC. @param {Fields} fields @param {string} label */
export function saveFields(fields, label) {
  return [fields.select("save", label, [["", "None"], ...plainOptions(SCORES)]), fields.number("dc", "DC")];
}

/** @param {Fields} condition */
function waysOut(condition) {
  return [
    h("div.fields.tight", saveFields(condition, "Ends on a save"), condition.number("escape", "Escape DC")),
    fold(
      "What else it does",
      condition.list("counts_as", "Counts as", { suggest: SRD_CONDITIONS }),
      condition.check("sustained", "Ends when its giver cannot act"),
      changes(condition),
    ),
  ];
}

/** @param {Fields} condition */
function changes(condition) {
  return h(
    "div.fields.tight",
    condition.number("modifier", "To their rolls", { placeholder: 0, signed: true }),
    condition.number("armor", "To their armor", { placeholder: 0, signed: true }),
    condition.number("damage", "Hurts a round", { placeholder: 0 }),
    condition.number("heals", "Heals a round", { placeholder: 0 }),
    condition.check("stuns", "Stuns"),
  );
}
