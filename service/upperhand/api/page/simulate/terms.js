// The terms of a contest: its ruleset, its world and the rules that it is played under.

import { reload } from "../core/address.js";
import { h } from "../core/dom.js";
import { RULESETS } from "../sheets/traits.js";
import { worldForm } from "../sheets/world-form.js";
import { fold } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { blankSetup, replaceDraft, rulesetOf, saveDraft } from "./draft.js";

/** @typedef {import("../ui/fields.js").Option} Option */

const OWN_WORLD = "(own)";

/** @param {import("./draft.js").Draft} draft @param {Option[]} worlds */
export function termsPanel(draft, worlds) {
  const { setup } = draft;
  const terms = new Fields(setup);
  const ruleset = rulesetOf(setup);
  const hasOwnWorld = typeof setup.world === "object" && setup.world !== null;
  const chosen = {
    ruleset,
    world: typeof setup.world === "string" ? setup.world : hasOwnWorld ? OWN_WORLD : "",
  };
  const choices = new Fields(chosen);

  // Sheets do not translate between rulesets, so each ruleset keeps a set-up of its own.
  const rulesetField = choices.choice("ruleset", "Ruleset", RULESETS);
  rulesetField.addEventListener("change", () => {
    const other =
      draft.aside && rulesetOf(draft.aside) === chosen.ruleset ? draft.aside : blankSetup(chosen.ruleset);
    void replaceDraft(
      { setup: other, aside: setup },
      `Your ${ruleset} set-up is kept until you switch back.`,
    );
  });
  const worldField = choices.select("world", "World", [
    ["", "Plain rules"],
    [OWN_WORLD, "This set-up's own"],
    ...worlds,
  ]);
  worldField.addEventListener("change", () => {
    const world = chosen.world === OWN_WORLD ? {} : chosen.world;
    void replaceDraft({ setup: { ...setup, world } }, "Changed the world.");
  });
  const applyWorld = () => {
    saveDraft(draft);
    reload();
  };

  return h(
    "section.panel.terms",
    { "aria-label": "Terms" },
    h(
      "div.terms-head",
      terms.text("name", "Encounter", { placeholder: "Unnamed" }),
      worldField,
      rulesetField,
    ),
    h(
      "div.folds",
      fold("Rules of the contest", rules(terms, ruleset === "dice")),
      hasOwnWorld &&
        standsFor(
          fold(
            "This set-up's world",
            worldForm(terms.at("world"), ruleset),
            h("div.actions", button("Apply to the sheets", applyWorld)),
          ),
          () => "world",
        ),
    ),
  );
}

/** @param {Fields} terms @param {boolean} hasDice */
function rules(terms, hasDice) {
  return h(
    "div.fields.roomy",
    terms.select("stakes", "Stakes", [
      ["", "Damage, if anyone is armed"],
      ["damage", "Damage"],
      ["advantage", "Advantage"],
    ]),
    terms.select("order", "Turn order", [
      ["", "The ruleset's usual"],
      ["initiative", "By initiative"],
      ["winner", "Initiative's winner alone"],
      ["simultaneous", "Simultaneous"],
      ["opposed", "Opposed"],
    ]),
    terms.text("skill", "Default skill", { placeholder: hasDice ? "BS" : "Fighting" }),
    terms.text("harms", "Fought over", {
      placeholder: hasDice ? "BE" : "body",
      suggest: hasDice ? ["BE", "ME"] : ["body", "mind"],
    }),
    terms.number("max_rounds", "Most rounds", { placeholder: "Usual" }),
    terms.number("lead", "Lead that wins", { placeholder: "None" }),
    hasDice && [
      terms.select("effort", "Extra effort", [
        ["", "Usual"],
        ["before", "Before the roll"],
        ["after", "After both roll"],
        ["off", "Off"],
      ]),
      terms.text("die", "Everyone rolls", {
        placeholder: "Their own die",
        suggest: ["1d20", "3d6+1", "5d4", "10"],
      }),
      terms.select("damage_cap", "Damage cap", [
        ["", "Usual"],
        ["none", "None"],
        ["margin", "The margin"],
      ]),
      terms.number("max_improvise", "Most improvised damage", { placeholder: 4 }),
    ],
    terms.number("seed", "Seed at the table", { placeholder: "Unforeseeable" }),
  );
}
