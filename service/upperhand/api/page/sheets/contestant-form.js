// One contestant: a sheet or a stored character, and how it takes part.

import { h } from "../core/dom.js";
import { fold } from "../ui/blocks.js";
import { iconButton } from "../ui/buttons.js";
import { standsFor } from "../ui/form.js";
import { costMeter, sheetOf } from "./cost.js";
import { sheetForm } from "./sheet-form.js";

/** @typedef {import("../ui/fields.js").Fields} Fields */

/**
 * @param {Fields} contestant @param {import("./sheet-form.js").Setting} setting
 * @param {{open: boolean, world: () => Api["Setup"]["world"], remove: () => void}} options
 */
export function contestantCard(contestant, setting, { open, world, remove }) {
  const head = h(
    "div.card-head",
    nameAndCount(contestant),
    iconButton("trash", "Remove this contestant", remove),
  );
  const card = standsFor(h("div.panel.contestant", head), contestant.path);
  const stored = contestant.get("character");
  if (stored) {
    const link = h("a", { href: `#/characters/${encodeURIComponent(stored)}` }, "A stored character");
    card.append(
      standsFor(h("div.muted", link, ", who enters as they now stand."), () =>
        contestant.pathOf("character"),
      ),
    );
  } else {
    const cost = costMeter(() => ({
      ruleset: setting.ruleset,
      world: world(),
      character: sheetOf(contestant.root),
    }));
    const sheet = h(
      "details.fold.sheet-fold",
      { open, oninput: cost.update },
      h("summary", "Sheet"),
      h("div.stack", sheetForm(contestant, setting)),
    );
    card.append(h("div.priced", cost.total, sheet), cost.remarks);
    void cost.price();
  }
  card.append(partFold(contestant, setting.ruleset === "dice"));
  return card;
}

/** @param {Fields} contestant */
export function nameAndCount(contestant) {
  return [
    contestant.text("name", "Name", { placeholder: "Unnamed" }),
    contestant.number("count", "How many", { placeholder: 1 }),
  ];
}

/** @param {Fields} contestant @param {boolean} hasDice */
export function partFold(contestant, hasDice) {
  const tactics = contestant.at("tactics");
  return fold(
    "Tactics and control",
    h(
      "div.fields",
      contestant.select("control", "At the table", [
        ["manual", "Played by hand"],
        ["auto", "Plays itself"],
      ]),
      tactics.select("target", "Goes for", [
        ["", "The usual"],
        ["weakest", "The weakest"],
        ["strongest", "The strongest"],
        ["random", "Anyone"],
      ]),
      tactics.number("yield_at", "Yields at", { placeholder: "Never" }),
      contestant.number("modifier", "Standing modifier", { placeholder: 0 }),
      contestant.text("substitute", "Substitute skill", { placeholder: "None" }),
      hasDice && [
        tactics.text("die", "Rolls", { placeholder: "1d20", suggest: ["1d20", "3d6+1", "5d4", "10"] }),
        tactics.number("effort", "Effort a roll", { placeholder: 0 }),
        tactics.number("reserve", "Keeps in reserve", { placeholder: 1 }),
        tactics.number("improvise", "Improvises for", { placeholder: "The most" }),
      ],
    ),
    contestant.check("hidden", "Hide this sheet from players"),
  );
}
