// The roster that was dropped: its rows can join a side.

import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { warnings } from "../ui/blocks.js";
import { button, iconButton } from "../ui/buttons.js";
import { standsFor } from "../ui/form.js";
import { toast } from "../ui/toast.js";
import { replaceDraft } from "./draft.js";

/**
 * @param {import("./draft.js").Draft} draft @param {Api["Roster"] & {name: string}} roster
 * @param {(side: Api["Side"], contestant: Api["Contestant"]) => void} add
 */
export function rosterPanel({ setup }, roster, add) {
  const row = (/** @type {Api["Sheet"]} */ sheet) => {
    const joiners = setup.sides.map((side, index) => {
      const sideName = side.name ?? `Side ${index + 1}`;
      const join = () => {
        add(side, structuredClone(sheet));
        toast(`${sheet.name} joins ${side.name ?? sideName}.`);
      };
      return button(sideName, join, {
        icon: "plus",
        kind: "quiet",
        name: `Add ${sheet.name} to ${sideName}`,
      });
    });
    const gear = sheet.attacks?.map((attack) => `${attack.name ?? "Attack"} ${attack.dice ?? attack.damage}`);
    return h(
      "li",
      h("div.what", h("strong", sheet.name), h("small", gear?.join(", ") || "Unarmed")),
      h("div.actions", joiners),
    );
  };
  const putAway = () =>
    replaceDraft({ roster: undefined, question: { kind: "simulation" } }, "Put the roster away.");
  const panel = h(
    "section.panel",
    h(
      "div.panel-head",
      h("h2", `${roster.name} · ${count(roster.characters.length, "character")}`),
      iconButton("close", "Put the roster away", putAway),
    ),
    warnings(roster.warnings),
    h("ul.listing.roster", roster.characters.map(row)),
  );
  return standsFor(panel, () => "roster");
}
