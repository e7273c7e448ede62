// Storing the rows of a roster as characters.

import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, listed } from "../core/format.js";
import { readRoster, ROSTER_FILES, rosterDialog } from "../sheets/roster-preview.js";
import { worldOptions } from "../sheets/world-form.js";
import { button } from "../ui/buttons.js";
import { closeDialogs, formDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";
import { dropZone } from "../ui/files.js";
import { toast } from "../ui/toast.js";
import { folded, storedNames } from "./twins.js";

const MOST_NAMED = 6;

/** It stays as it was chosen, in plain sight. @type {{world?: string}} */
const home = {};

/** @param {AbortSignal} signal */
export async function rosterImport(signal) {
  const worlds = await worldOptions(signal);
  if (!worlds.some(([id]) => id === home.world)) delete home.world;

  /** @param {File} file @param {import("../core/api.js").Query} query */
  const storeAll = async (file, query) => {
    /** @type {Api["StoredRoster"]} */
    const { characters, warnings } = await post("/v1/rosters/import", file, { query });
    toast([`Stored ${count(characters.length, "character")}.`, ...warnings].join(" "));
  };
  /** @type {import("../sheets/roster-preview.js").Taker["take"]} */
  const take = async (roster, file, query) => {
    const names = await storedNames();
    const { true: again = [], false: fresh = [] } = Object.groupBy(
      roster.characters,
      (each) => `${names.has(folded(each.name))}`,
    );
    if (again.length === 0) return storeAll(file, query);
    const storeFresh = async () => {
      const wanted = fresh.length;
      // One that is stored leaves the list, so that pressing again after a refusal doubles nobody.
      for (; fresh.length > 0; fresh.shift()) {
        await post("/v1/characters", { ...home, ruleset: roster.ruleset, character: fresh[0] });
      }
      if (wanted) toast([`Stored ${count(wanted, "character")}.`, ...roster.warnings].join(" "));
    };
    askAboutTwins(again, fresh.length, storeFresh, () => storeAll(file, query));
  };
  const taker = { query: home, action: "Store them", take };
  return h(
    "div.sources.importing",
    worlds.length > 0 && new Fields(home).select("world", "Import into", [["", "Plain rules"], ...worlds]),
    dropZone({
      title: "Drop or choose a roster",
      note: "Each row or stat block becomes a character",
      accept: ROSTER_FILES,
      open: (file) => readRoster(file, taker),
      remedy: (file) => button("Say which column is which", () => rosterDialog(file, taker)),
      signal,
    }),
  );
}

/** @param {Api["Sheet"][]} again @param {number} fresh @param {() => unknown} submit @param {() => unknown} storeAll */
function askAboutTwins(again, fresh, submit, storeAll) {
  const names = again.slice(0, MOST_NAMED).map((each) => each.name ?? "Unnamed");
  if (again.length > MOST_NAMED) names.push(`${again.length - MOST_NAMED} more`);
  const double = async () => {
    await storeAll();
    closeDialogs();
  };
  formDialog(
    {
      title: "Already in the library",
      action: fresh ? `Store only the ${count(fresh, "new one")}` : "Store nothing",
      submit,
    },
    h("p", `You have ${listed(names)} already. Those that are stored stay as they are.`),
    h("div.actions", button("Store every row, as further characters", double)),
  );
}
