// The forms of an attack and of an aid in d20.

import { h } from "../core/dom.js";
import { SRD_CONDITIONS } from "../core/facts.js";
import { fold } from "../ui/blocks.js";
import { abilitiesForm, spendFields, testsField } from "./ability-form.js";
import { givenCondition, saveFields } from "./condition-form.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */

/** @param {Fields} attack */
export function d20AttackForm(attack) {
  return h(
    "div.stack",
    h(
      "div.strike",
      attack.text("name", "Attack", { placeholder: "Attack" }),
      attack.number("to_hit", "To hit", { signed: true }),
      attack.text("damage", "Damage", { hint: "such as 1d8+3 piercing" }),
    ),
    fold(
      "Save, area and more",
      h(
        "div.fields.tight",
        saveFields(attack, "Save"),
        reachAndCost(attack),
        attack.number("times", "Rays", { placeholder: 1 }),
      ),
      h(
        "div.options",
        attack.check("half", "Half on a save or a miss"),
        attack.check("ranged", "Ranged"),
        attack.check("magical", "Magical"),
        attack.check("silvered", "Silvered"),
      ),
      givenCondition(attack, "inflicts", "d20"),
      abilitiesForm(attack, "d20", true),
      rarities(attack, givenCondition(attack, "grants", "d20")),
    ),
  );
}

/** @param {Fields} aid */
export function d20AidForm(aid) {
  return h(
    "div.stack",
    h("div.fields.tight", aid.text("name", "Aid", { placeholder: "Aid" }), aid.text("heals", "Heals")),
    fold(
      "More about this aid",
      h(
        "div.fields.tight",
        aid.select("to", "Given to", [
          ["", "Any ally"],
          ["self", "Themselves"],
          ["others", "Others only"],
        ]),
        aid.text("cures", "Cures", { placeholder: "Nothing", suggest: SRD_CONDITIONS }),
        reachAndCost(aid),
      ),
      givenCondition(aid, "grants", "d20"),
      abilitiesForm(aid, "d20", true),
      rarities(aid),
    ),
  );
}

/** @param {Fields} move */
function reachAndCost(move) {
  return [
    move.text("area", "Area", {
      placeholder: "None",
      suggest: ["15-foot cone", "60-foot line", "20-foot sphere"],
    }),
    move.number("targets", "Targets", { placeholder: "Usual", words: ["all"], suggest: ["all"] }),
    move.select("takes", "Takes", [
      ["", "The action"],
      ["bonus", "The bonus action"],
      ["free", "Nothing, once a turn"],
      ["none", "Never used alone"],
    ]),
    move.number("recharge", "Recharges on", {
      placeholder: "No need",
      say: (face) => `Recharges on ${face}`,
    }),
    move.number("legendary", "Legendary cost", { placeholder: "None" }),
    move.number("uses", "Uses", { placeholder: "Any" }),
    move.select("per", "Uses last", [
      ["", "A fight"],
      ["rest", "Until a rest"],
      ["day", "A day"],
    ]),
  ];
}

/** @param {Fields} move @param {import("../core/dom.js").Child} [more] */
function rarities(move, more) {
  return fold(
    "As a spell, its cost and its limits",
    h(
      "div.fields.tight",
      move.number("level", "Spell level", { placeholder: "No spell" }),
      move.text("upcast", "A higher slot adds", { suggest: ["1d6", "target"] }),
      spendFields(move),
      move.number("spent", "Already used", { placeholder: 0 }),
      move.list("tags", "Tags"),
    ),
    h("div.options", move.check("slot", "Takes a slot"), move.check("concentration", "Concentration")),
    testsField(move),
    more,
  );
}
