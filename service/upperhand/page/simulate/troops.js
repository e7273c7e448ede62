// Lists of contestants, each a column of cards: a side, the party, or a scene's foes.

import { post, Problem } from "../core/api.js";
import { controlsIn, fill, h } from "../core/dom.js";
import { isSame } from "../core/merge.js";
import { contestantCard } from "../sheets/contestant-form.js";
import { sheetOf } from "../sheets/cost.js";
import { pickCharacter } from "../sheets/picker.js";
import { pickFromRoster } from "../sheets/roster-search.js";
import { button } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { fieldAt, standsFor, typeInto } from "../ui/form.js";
import { announceChange, removeWithUndo } from "../ui/rows.js";
import { toast } from "../ui/toast.js";
import { partyDialog } from "./party.js";
import { isPlaceholder, troopsOf } from "./written.js";

/** @typedef {Api["Contestant"]} Contestant */

/** A larger set-up starts with its sheets folded, each to a line. */
const OPEN_SHEETS = 4;

/** @param {import("./written.js").Written} written @param {import("../sheets/sheet-form.js").Setting} setting */
export function troopEditors(written, setting) {
  const cast = () => troopsOf(written).flatMap((troop) => troop.contestants);
  const startsOpen = cast().length <= OPEN_SHEETS;
  /** @type {WeakMap<Contestant[], (contestant: Contestant) => Element>} */
  const adders = new WeakMap();

  /** @param {Contestant[]} list @param {() => string} path @param {Contestant} [newcomer] what a new card starts as */
  function editor(list, path, newcomer = {}) {
    const cards = h("div.troop");
    const card = (/** @type {Contestant} */ contestant, /** @type {boolean} */ open) => {
      const fields = new Fields(contestant, () => `${path()}[${list.indexOf(contestant)}]`);
      const remove = () => {
        removeWithUndo(list, contestant, made, contestant.name ?? "the contestant");
        addTyped.focus({ preventScroll: true });
      };
      const store = async () => {
        if (!(await storeSheet(contestant, written.world, setting.ruleset))) return;
        const stored = card(contestant, false);
        made.replaceWith(stored);
        controlsIn(stored)[0].focus();
        announceChange(cards);
      };
      const made = contestantCard(fields, setting, { open, world: () => written.world, cast, remove, store });
      return made;
    };
    const add = (/** @type {Contestant} */ contestant) => {
      if (contestant.name && list.length === 1 && isPlaceholder(list[0])) {
        list.pop();
        fill(cards);
      }
      list.push(contestant);
      const made = cards.appendChild(card(contestant, true));
      announceChange(cards);
      return made;
    };
    /** One more of a kind raises the count on their card. @param {Contestant} contestant */
    const addOfKind = (contestant) => {
      // A card respells its sheet, so the newcomer is compared as it would stand.
      card(contestant, false);
      const index = list.findIndex((each) =>
        isSame({ ...each, count: undefined }, { ...contestant, count: undefined }),
      );
      const made = cards.children[index];
      const field = made && fieldAt(made, `${path()}[${index}].count`);
      const total = Number(list[index]?.count ?? 1) + Number(contestant.count ?? 1);
      if (!field || Number.isNaN(total)) return add(contestant);
      typeInto(field, String(total));
      return made;
    };
    const addAndFocus = (/** @type {Contestant} */ contestant) => controlsIn(add(contestant))[0].focus();
    const addTyped = button("Contestant", () => addAndFocus({ ...newcomer }), {
      icon: "plus",
      name: "Add a contestant",
      once: true,
    });
    const addStored = button(
      "Stored character",
      () => pickCharacter(({ id, name }) => addAndFocus({ ...newcomer, character: id, name })),
      { icon: "person", name: "Add a stored character" },
    );
    const addHeroes =
      setting.ruleset === "d20" &&
      button("Heroes", () => partyDialog((heroes) => heroes.forEach(add)), {
        icon: "plus",
        name: "Add heroes by class",
      });
    const addMonster =
      setting.ruleset === "d20" &&
      button(
        "Monster",
        () => pickFromRoster((sheet) => controlsIn(addOfKind({ ...newcomer, ...sheet }))[0].focus()),
        {
          icon: "book",
          name: "Add a monster from a roster",
        },
      );
    adders.set(list, addOfKind);
    fill(
      cards,
      list.map((contestant) => card(contestant, startsOpen)),
    );
    return [cards, standsFor(h("div.actions", addTyped, addHeroes, addMonster, addStored), path)];
  }

  /** @param {Contestant[]} list @param {Contestant} contestant */
  const add = (list, contestant) => void adders.get(list)?.(contestant);
  return { ruleset: setting.ruleset, editor, add };
}

/**
 * Tells whether the contestant became a reference to the new character, which copies cannot.
 * @param {Contestant} contestant @param {Api["Setup"]["world"]} world @param {string} ruleset
 */
async function storeSheet(contestant, world, ruleset) {
  const character = sheetOf(contestant);
  const { name } = character;
  if (!name) throw new Problem({ detail: "Give them a name first." });
  const home = typeof world === "string" ? world : undefined;
  const { id } = await post("/v1/characters", { ruleset, world: home, character });
  const isOne = Number(contestant.count ?? 1) === 1;
  toast(`Stored ${name} in the Library. ${isOne ? "Change the sheet there." : "These copies stay typed."}`);
  if (!isOne) return false;
  for (const key of Object.keys(character)) Reflect.deleteProperty(contestant, key);
  Object.assign(contestant, { character: id, name });
  return true;
}

/** @typedef {ReturnType<typeof troopEditors>} Troops */
