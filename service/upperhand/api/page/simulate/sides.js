// The sides of a set-up, each a column of contestants.

import { controlsIn, fill, h } from "../core/dom.js";
import { contestantCard } from "../sheets/contestant-form.js";
import { pickCharacter } from "../sheets/picker.js";
import { tint } from "../ui/blocks.js";
import { button, iconButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { announceChange } from "../ui/rows.js";
import { toast } from "../ui/toast.js";

/** A larger set-up starts with its sheets folded. */
const OPEN_SHEETS = 6;

/** @param {Api["Setup"]} setup @param {import("../sheets/sheet-form.js").Setting} setting */
export function sidesEditor(setup, setting) {
  const { sides } = setup;
  const columns = h("div.sides");
  const startsOpen = sides.flatMap((side) => side.contestants).length <= OPEN_SHEETS;
  /**
   * Cards are made once, so that what is typed or unfolded in one survives a change to the others.
   * @type {WeakMap<object, HTMLElement>}
   */
  const cards = new WeakMap();

  const draw = () => fill(columns, sides.map(column));
  const changed = () => {
    draw();
    announceChange(columns);
  };

  /** @template Item @param {Item[]} list @param {Item} item @param {string} name */
  function removeFrom(list, item, name) {
    const index = list.indexOf(item);
    list.splice(index, 1);
    changed();
    addSide.focus({ preventScroll: true });
    const undo = () => {
      list.splice(index, 0, item);
      changed();
    };
    toast(`Removed ${name}.`, { undo });
  }

  /** @param {Api["Side"]} side @param {Api["Contestant"]} contestant */
  function add(side, contestant) {
    side.contestants.push(contestant);
    card(side, contestant, true);
    changed();
  }

  /** @param {Api["Side"]} side @param {Api["Contestant"]} contestant @param {boolean} open */
  function card(side, contestant, open) {
    const path = () => `sides[${sides.indexOf(side)}].contestants[${side.contestants.indexOf(contestant)}]`;
    const remove = () => removeFrom(side.contestants, contestant, contestant.name ?? "the contestant");
    const world = () => setup.world;
    const made =
      cards.get(contestant) ?? contestantCard(new Fields(contestant, path), setting, { open, world, remove });
    cards.set(contestant, made);
    return made;
  }

  /** @param {Api["Side"]} side @param {number} index */
  function column(side, index) {
    const fields = new Fields(side, () => `sides[${index}]`);
    const addAndFocus = (/** @type {Api["Contestant"]} */ contestant) => {
      add(side, contestant);
      controlsIn(card(side, contestant, true))[0].focus();
    };
    const addStored = () => pickCharacter(({ id, name }) => addAndFocus({ character: id, name }));
    const made = h(
      "section.side",
      tint(index),
      { "aria-label": `Side ${index + 1}` },
      h(
        "div.side-head",
        fields.text("name", "Side's name", { bare: true, placeholder: `Side ${index + 1}` }),
        sides.length > 2 &&
          iconButton("trash", "Remove this side", () => removeFrom(sides, side, side.name ?? "the side")),
      ),
      side.contestants.map((contestant) => card(side, contestant, startsOpen)),
      standsFor(
        h(
          "div.actions",
          button("Contestant", () => addAndFocus({}), { icon: "plus", name: "Add a contestant" }),
          button("Stored character", addStored, { icon: "person", name: "Add a stored character" }),
        ),
        () => fields.pathOf("contestants"),
      ),
    );
    return standsFor(made, fields.path);
  }

  const newSide = () => {
    sides.push({ contestants: [{ name: "Newcomer" }] });
    changed();
  };
  const addSide = button("Add a side", newSide, { icon: "plus", kind: "quiet" });
  draw();
  return { element: standsFor(h("div.stack", columns, h("div.actions", addSide)), () => "sides"), add };
}
