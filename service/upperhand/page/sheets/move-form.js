// The forms of an attack and of an aid.

import { h } from "../core/dom.js";
import { fold } from "../ui/blocks.js";
import { typeInto } from "../ui/form.js";
import { abilitiesForm, spendFields } from "./ability-form.js";
import { givenCondition } from "./condition-form.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */
/** What a move's form offers from the rest of the sheet. @typedef {{ruleset: "dice" | "cards", hasDice: boolean, traits: () => string[]}} Around */

const DICE = /\dd\d|^d\d/i;

/** @param {Fields} attack @param {Around} around */
export function attackForm(attack, around) {
  const { hasDice } = around;
  return h(
    "div.stack",
    h(
      "div.attack",
      attack.text("name", "Attack", { placeholder: "Attack" }),
      skillField(attack, around, "By name"),
      amount(attack, "damage", "Damage", hasDice),
    ),
    fold(
      "More about this attack",
      h(
        "div.fields.tight",
        attack.text("kind", "Kind of damage", { placeholder: "None", say: String }),
        reachAndCost(attack, hasDice),
        attack.number("ploy", "As a ploy, adds", { placeholder: "No ploy", hint: "in place of damage" }),
        attack.text("against", "Against", { placeholder: "Defense" }),
        attack.text("harms", "Harms", {
          placeholder: "The vital",
          suggest: [...(hasDice ? ["BE", "ME"] : ["body", "mind"]), "next_roll"],
          say: (harms) => (harms === "next_roll" ? "Hinders the next roll" : `Harms ${harms}`),
        }),
      ),
      h(
        "div.options",
        attack.either("ranged", "Ranged", "By its name"),
        hasDice && [
          attack.either("manual", "Strength adds to it", "By its name"),
          attack.check("reputation", "By reputation"),
        ],
      ),
      givenCondition(attack, "inflicts", around.ruleset),
      abilitiesForm(attack, around.ruleset, true),
    ),
  );
}

/** @param {Fields} aid @param {Around} around */
export function aidForm(aid, around) {
  return h(
    "div.stack",
    h(
      "div.attack",
      aid.text("name", "Aid", { placeholder: "Aid" }),
      skillField(aid, around, "None"),
      amount(aid, "heals", "Heals", around.hasDice),
    ),
    fold(
      "More about this aid",
      h(
        "div.fields.tight",
        aid.select("to", "Given to", [
          ["", "Any ally"],
          ["self", "Themselves"],
          ["others", "Others only"],
        ]),
        reachAndCost(aid, around.hasDice),
        aid.number("difficulty", "Difficulty", { placeholder: "+ is easier", signed: true }),
        aid.text("cures", "Cures", { placeholder: "Nothing" }),
      ),
      aid.check("revives", "Revives the fallen"),
      givenCondition(aid, "grants", around.ruleset),
    ),
  );
}

/** @param {Fields} move @param {Around} around @param {string} placeholder */
function skillField(move, { hasDice, traits }, placeholder) {
  return move.text("skill", hasDice ? "Skill" : "Draws on", { placeholder, suggest: traits });
}

/** Points, flat or as dice. @param {Fields} move @param {string} key @param {string} label @param {boolean} hasDice */
function amount(move, key, label, hasDice) {
  const points = move.number(key, label);
  if (!hasDice) return points;
  const dice = move.text("dice", "As dice", { placeholder: "Flat" });
  // Dice alone say what they are worth, so the number would only contradict them. It comes back when they go.
  let flat = "";
  dice.addEventListener("input", () => {
    if (typeof move.get(key) === "number") flat = String(move.get(key));
    typeInto(points, move.get("dice") ? "" : flat);
  });
  points.addEventListener("change", () => DICE.test(move.get(key)) && typeInto(dice, move.get(key)));
  return [points, dice];
}

/** @param {Fields} move @param {boolean} hasDice */
function reachAndCost(move, hasDice) {
  const spent = move.number("spent", "Already used", { placeholder: 0 });
  const per = move.select(
    "per",
    "Uses last",
    [
      ["", "A contest"],
      ["rest", "Until a rest"],
      ["day", "A day"],
    ],
    { say: (shown) => shown.toLowerCase() },
  );
  const uses = move.number("uses", "Uses", { placeholder: "Any" });
  const showTheirTerms = () => {
    per.hidden = spent.hidden = ["uses", "per", "spent"].every((key) => move.get(key) === undefined);
  };
  uses.addEventListener("input", showTheirTerms);
  showTheirTerms();
  return [
    move.number("targets", "Targets", { placeholder: 1, hint: "or all", words: ["all"], suggest: ["all"] }),
    uses,
    per,
    spent,
    move.number("recharge", "Recharge", { placeholder: "No rounds" }),
    spendFields(move),
    hasDice && move.number("tax", "Fatigue a use", { placeholder: 0 }),
  ];
}
