// The sides of a set-up.

import { h } from "../core/dom.js";
import { fold, tint } from "../ui/blocks.js";
import { button, iconButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { live } from "../ui/live.js";
import { announceChange, removeWithUndo } from "../ui/rows.js";

/** @param {Api["Setup"]} setup @param {import("./troops.js").Troops} troops */
export function sidesEditor({ sides }, troops) {
  const column = (/** @type {Api["Side"]} */ side) => {
    const remove = () => {
      removeWithUndo(sides, side, made, side.name ?? "the side");
      addSide.focus({ preventScroll: true });
    };
    const remover = iconButton("trash", "Remove this side", remove, { once: true });
    const made = sideEditor(new Fields(side, () => `setup.sides[${sides.indexOf(side)}]`), troops, remover);
    return live(made, () => {
      const index = sides.indexOf(side);
      remover.hidden = sides.length <= 2;
      made.ariaLabel = `Side ${index + 1}`;
      made.querySelector("input")?.setAttribute("placeholder", `Side ${index + 1}`);
      made.style.setProperty("--side", tint(index).style["--side"]);
    });
  };
  const columns = h("div.sides", sides.map(column));
  const newSide = () => {
    sides.push({ contestants: [{ name: "Newcomer" }] });
    columns.append(column(sides[sides.length - 1]));
    announceChange(columns);
  };
  const addSide = button("Add a side", newSide, { icon: "plus", kind: "quiet", once: true });
  return standsFor(h("div.stack", columns, h("div.actions", addSide)), () => "setup.sides");
}

/** @param {Fields} side @param {import("./troops.js").Troops} troops @param {import("../core/dom.js").Child} [tool] */
export function sideEditor(side, troops, tool) {
  const name = side.text("name", "Side's name", { bare: true, placeholder: "Party" });
  const made = h(
    "section.side",
    h("div.side-head", name, side.check("surprised", "All surprised"), tool),
    tool && troops.ruleset !== "d20" && fold("Head start and goal", raceFields(side)),
    troops.editor(side.get("contestants"), () => side.pathOf("contestants")),
  );
  return standsFor(made, side.path);
}

/** What a side has in a contest for advantage. @param {Fields} side */
export function raceFields(side) {
  return h(
    "div.fields",
    side.number("head_start", "Head start", { placeholder: 0 }),
    side.number("lead", "Wins at a lead of", { placeholder: "The contest's" }),
    side.text("goal", "Goal", { placeholder: "Such as: escape" }),
  );
}
