// The roster that was dropped: its rows can join a side.

import { askFile } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count } from "../core/format.js";
import { termsInWords } from "../sheets/terms-form.js";
import { sheetInBrief } from "../sheets/traits.js";
import { takenAsMeant, warnings } from "../ui/blocks.js";
import { button, iconButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { saveFile } from "../ui/files.js";
import { standsFor } from "../ui/form.js";
import { live } from "../ui/live.js";
import { toast } from "../ui/toast.js";
import { changeDraft } from "./draft.js";
import { rereading } from "./sources.js";
import { isAdventure, troopsOf } from "./written.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {ReturnType<typeof troopsOf>[number]} Troop */

/** With more sides or scenes than this, one menu says where a row goes. */
const BUTTONS_A_ROW = 3;

/** @param {Api["Roster"]} roster @returns {Api["Contestant"][]} */
export const rowsOf = (roster) => roster.contestants ?? roster.characters;

/** @param {Api["Contestant"][]} characters @param {Api["Terms"] | null | undefined} terms @param {string} name */
async function saveRoster(characters, terms, name) {
  saveFile(await askFile("/v1/rosters/csv", { characters, terms }), `${name.replace(/\.\w{2,4}$/, "")}.csv`);
}

/** @param {Draft} draft @param {NonNullable<Draft["roster"]>} roster @param {import("./troops.js").Troops} troops */
export function rosterPanel(draft, roster, troops) {
  const { setup } = draft;
  const join = (/** @type {Api["Contestant"]} */ sheet, /** @type {Troop} */ { name, contestants }) => {
    const before = structuredClone(draft);
    troops.add(contestants, structuredClone(sheet));
    // A scene's foes change the rules of that scene alone.
    const scene = isAdventure(setup) ? setup.scenes.find((each) => each.foes === contestants) : undefined;
    const holding = Object({ ...setup, ...scene });
    const needed = Object.entries(roster.terms ?? {}).filter(
      ([key, value]) => String(holding[key]) !== String(value),
    );
    if (!needed.length) return toast(`${sheet.name} joins ${name}.`);
    const terms = Object.fromEntries(needed);
    const where = scene ? " to that scene" : isAdventure(setup) ? " to every scene" : "";
    const said = `${sheet.name} joins ${name}, and brings the term ${termsInWords(terms).join(", ")}${where}.`;
    Object.assign(scene ?? setup, terms);
    return changeDraft({ setup, edited: true }, said, before);
  };
  const row = (/** @type {Api["Contestant"]} */ sheet, /** @type {Troop[]} */ sides) => {
    const joiner = (/** @type {Troop} */ side) =>
      button(side.name, () => join(sheet, side), {
        icon: "plus",
        kind: "quiet",
        name: `Add ${sheet.name} to ${side.name}`,
        once: true,
      });
    return h(
      "li",
      h("div.what", h("strong", sheet.name), h("small", sheetInBrief(sheet) || "Average in everything")),
      h("div.actions", sides.map(joiner)),
    );
  };
  const list = h("ul.listing.roster");
  const chosen = { place: "0" };
  const places = () => troopsOf(setup).map(({ name }, index) => /** @type {const} */ ([`${index}`, name]));
  const menu = new Fields(chosen).select("place", "Add to", places);
  /** @type {Troop[]} */
  let drawn = [];
  live(list, () => {
    const all = troopsOf(setup);
    menu.hidden = all.length <= BUTTONS_A_ROW;
    const sides = menu.hidden ? all : [all[Number(chosen.place)] ?? all[0]];
    const isDrawn = (/** @type {Troop} */ { name, contestants }, /** @type {number} */ index) =>
      drawn[index].name === name && drawn[index].contestants === contestants;
    if (sides.length === drawn.length && sides.every(isDrawn)) return;
    drawn = sides;
    fill(
      list,
      rowsOf(roster).map((sheet) => row(sheet, sides)),
    );
  });
  const again = rereading(draft);
  const putAway = () => changeDraft({ roster: undefined }, "Put the roster away.");
  const save = () => saveRoster(rowsOf(roster), roster.terms, roster.name);
  const panel = h(
    "section.panel",
    h(
      "div.panel-head",
      h("h2", `${roster.name} · ${count(roster.characters.length, "character")}`),
      h(
        "div.actions",
        again && button("Columns", again.preview, { kind: "quiet", icon: "edit" }),
        button("CSV", save, { kind: "quiet", icon: "download", name: "Save the roster as CSV" }),
        iconButton("close", "Put the roster away", putAway),
      ),
    ),
    warnings(roster.warnings),
    takenAsMeant(roster.choices),
    menu,
    list,
  );
  return standsFor(panel, () => "roster");
}
