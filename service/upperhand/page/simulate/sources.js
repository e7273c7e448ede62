// Where a set-up can start from: an example, a blank form, a file, or one that was put aside.

import { ask, getFile, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, listed } from "../core/format.js";
import {
  PASTED,
  pasteDialog,
  previewOf,
  readRoster,
  ROSTER_FILES,
  rosterDialog,
} from "../sheets/roster-preview.js";
import { termsInWords } from "../sheets/terms-form.js";
import { button } from "../ui/buttons.js";
import { dropZone } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { changeDraft, example, EXAMPLES, openSetup, setupIn } from "./draft.js";
import { partyDialog } from "./party.js";
import { unfinishedIn } from "./unfinished.js";
import { blankSetup, isAdventure, rulesetOf, troopsOf } from "./written.js";

/** @typedef {import("./draft.js").Draft} Draft */

/** The last roster's file, to read in another way. A reload forgets it. @type {{name: string, file: File, query: import("../core/api.js").Query} | undefined} */
let lastRead;

/** @param {Draft} draft @param {AbortSignal} signal */
export function sourcesPanel(draft, signal) {
  const open = async (/** @type {File} */ file) => {
    if (!/\.(json|ya?ml)$/i.test(file.name)) return readRoster(file, rosterTaker(draft));
    try {
      return await openSetup(await ask("/v1/setups/read", file), `Opened ${file.name}.`, { edited: true });
    } catch (error) {
      const unfinished = error instanceof Problem && (await unfinishedIn(file, error));
      if (unfinished)
        return openSetup(unfinished.setup, `Opened ${file.name}. What is unfinished is marked.`, {
          edited: true,
          faults: unfinished.faults,
        });
      // JSON and YAML may also be a bestiary.
      const preview = error instanceof Problem && (await previewOf(file, {}).catch(() => null));
      if (preview && preview.roster) return rosterTaker(draft).take(preview.roster, file, {});
      throw error;
    }
  };
  const chips = [...EXAMPLES].map(([name, label]) =>
    button(label, async () => openSetup(await example(name), `Opened the example “${label}”.`)),
  );
  chips[0].classList.add("showcase");
  chips[0].prepend(icon("bolt"));
  /** @type {string[]} */
  const labels = [];
  const earlier = (draft.earlier ?? []).map((setup) => {
    const sides = troopsOf(setup).map((troop) => troop.name);
    const name = setup.name ?? sides.slice(0, 2).join(" against ");
    const ruleset = rulesetOf(setup) !== rulesetOf(draft.setup) && rulesetOf(setup);
    const marks = [ruleset, isAdventure(setup) && "a day"].filter(Boolean).join(", ");
    const plain = marks ? `${name} (${marks})` : name;
    const newer = labels.filter((each) => each === plain).length;
    labels.push(plain);
    const label = newer ? `${plain}, ${count(newer, "version")} older` : plain;
    return button(label, () => openSetup(setup, `Opened “${name}” again.`), { name: `Back to ${label}` });
  });
  const blank = () => openSetup(blankSetup(rulesetOf(draft.setup)), "Started a new set-up.");
  const withParty = async (/** @type {Api["Contestant"][]} */ heroes) => {
    const setup = blankSetup("d20");
    setup.sides[0].contestants = heroes;
    return openSetup(setup, "The party is ready. Now give them foes.", { edited: true });
  };
  return h(
    "section.sources",
    { "aria-label": "Start from" },
    h(
      "div.chips",
      h("span.kicker", "Start from"),
      chips,
      button("A d20 party", () => partyDialog(withParty)),
      button("A roster", async () =>
        open(new File([await getFile("/page/examples/roster.csv")], "roster.csv")),
      ),
      button("A stat block", () => pasteDialog(pasteTaker(draft)), {
        name: "Paste a stat block or a table",
      }),
      button("Blank", blank),
    ),
    dropZone({
      title: "Drop or choose a file",
      note: "A roster, a bestiary or a set-up",
      accept: ROSTER_FILES,
      open,
      remedy: (file) =>
        !/\.(json|ya?ml)$/i.test(file.name) &&
        button("Say which column is which", () => rosterDialog(file, rosterTaker(draft))),
      signal,
    }),
    earlier.length > 0 && h("div.chips.earlier", h("span.kicker", "Back to"), earlier),
  );
}

/** Ways to read the draft's roster again, while its file is at hand. @param {Draft} draft */
export function rereading(draft) {
  if (!lastRead || lastRead.name !== draft.roster?.name) return undefined;
  const { file, query } = lastRead;
  const taker = { ...rosterTaker(draft), query };
  return {
    preview: () => rosterDialog(file, taker),
  };
}

/** @param {Draft} draft @returns {import("../sheets/roster-preview.js").Taker} */
function rosterTaker(draft) {
  const { world } = draft.setup;
  return {
    query: { world: typeof world === "string" ? world : null },
    action: "Use these characters",
    async take(roster, file, query) {
      const name = file.name === PASTED ? nameFor(roster) : file.name;
      const isOther = draft.roster && draft.roster.name !== name && lastRead?.file !== file;
      lastRead = { name, file, query };
      const kind = roster.characters.length > 1 ? "roster" : "simulation";
      const parts = { roster: { ...roster, name } };
      const instead = isOther ? `, in place of the roster ${draft.roster?.name}` : "";
      const said = `Read ${count(roster.characters.length, "character")} from ${file.name}${instead}.`;
      if (roster.ruleset === rulesetOf(draft.setup))
        return changeDraft({ ...parts, question: { ...draft.question, kind } }, said);
      return openSetup(await setupIn(draft, roster.ruleset), said, { ...parts, question: { kind } });
    },
  };
}

/** What is pasted joins the roster that is open. @param {Draft} draft @returns {import("../sheets/roster-preview.js").Taker} */
function pasteTaker(draft) {
  const taker = rosterTaker(draft);
  const open = draft.roster;
  if (!open || open.ruleset !== rulesetOf(draft.setup)) return taker;
  return {
    ...taker,
    action: "Add to the roster",
    take(pasted, file, query) {
      if (pasted.ruleset !== open.ruleset) return taker.take(pasted, file, query);
      // No one file holds it now, so it cannot be read again.
      lastRead = undefined;
      const terms = { ...open.terms, ...pasted.terms };
      const roster = {
        ...open,
        name: `${open.name.replace(/\.\w{2,4}$| and more$/, "")} and more`,
        characters: [...open.characters, ...pasted.characters],
        contestants: [open, pasted].flatMap((each) => each.contestants ?? each.characters),
        warnings: [...new Set([...open.warnings, ...pasted.warnings])],
        terms,
      };
      const had = termsInWords(open.terms ?? {});
      const brought = termsInWords(terms).filter((term) => !had.includes(term));
      const also = brought.length > 0 ? `, which now has the term ${listed(brought)}` : "";
      return changeDraft({ roster }, `Added ${nameFor(pasted)} to the roster${also}.`);
    },
  };
}

/** @param {Api["Roster"]} roster */
function nameFor({ characters }) {
  const [{ name }, ...others] = characters;
  return `${name}${others.length > 0 ? ` and ${count(others.length, "other")}` : ""}`;
}
