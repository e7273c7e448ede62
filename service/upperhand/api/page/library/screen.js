// Library: everything that is stored.

import { reload } from "../core/address.js";
import { post, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count } from "../core/format.js";
import { worldOptions } from "../sheets/world-form.js";
import { pageHead } from "../ui/blocks.js";
import { linkButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { dropZone } from "../ui/files.js";
import { toast } from "../ui/toast.js";
import { shelf, SHELVES } from "./shelves.js";

/** @param {import("../core/address.js").Visit} visit */
export async function libraryScreen({ params: [kind = "contests"], signal }) {
  if (!Object.hasOwn(SHELVES, kind))
    throw new Problem({ status: 404, detail: "The library has no such shelf." });
  const tabs = Object.keys(SHELVES).map((each) =>
    h("a", { href: `#/library/${each}`, "aria-current": each === kind && "page" }, capital(each)),
  );
  const { noun, start } = SHELVES[kind];
  return [
    pageHead({ title: "Library" }, linkButton(`New ${noun}`, start[1], { icon: "plus", kind: "primary" })),
    h(
      "div.stack.wide",
      h("nav.tabs", { "aria-label": "Shelves" }, tabs),
      kind === "characters" && (await rosterImport(signal)),
      h("div.panel", shelf(kind)),
    ),
  ];
}

/** @param {AbortSignal} signal */
async function rosterImport(signal) {
  /** @type {{world?: string}} */
  const query = {};
  const worlds = await worldOptions(signal);
  const open = async (/** @type {File} */ file) => {
    /** @type {Api["StoredRoster"]} */
    const { characters, warnings } = await post("/v1/rosters/import", file, { query });
    toast([`Stored ${count(characters.length, "character")}.`, ...warnings].join(" "));
    reload();
  };
  return h(
    "div.sources.importing",
    worlds.length > 0 && new Fields(query).select("world", "Import into", [["", "Plain rules"], ...worlds]),
    dropZone({
      title: "Drop or choose a roster",
      note: "Each row of a CSV or xlsx file becomes a character",
      accept: ".csv,.tsv,.txt,.xlsx",
      open,
      signal,
    }),
  );
}
