// Stored rosters: keeping a file as one, and looking through one.

import { get, post } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { readRoster, ROSTER_FILES, rosterDialog } from "../sheets/roster-preview.js";
import { rosterSearch, STARTER } from "../sheets/roster-search.js";
import { statBlock } from "../sheets/stat-block.js";
import { pageHead, warnings } from "../ui/blocks.js";
import { button, linkButton } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { dropZone } from "../ui/files.js";
import { keptPlace } from "../ui/listing.js";
import { toast } from "../ui/toast.js";

const NAME_CHARS = 100;

/** @param {AbortSignal} signal */
export function rosterKeeping(signal) {
  /** @type {import("../sheets/roster-preview.js").Taker} */
  const taker = {
    query: {},
    action: "Keep it",
    async take(_, file, query) {
      const name = file.name.replace(/\.\w{2,4}$/, "").slice(0, NAME_CHARS);
      /** @type {Api["KeptRoster"]} */
      const kept = await post("/v1/rosters/keep", file, { query: { ...query, name } });
      toast(`Kept ${kept.name}, with ${count(kept.count, "character")}.`);
    },
  };
  return h(
    "div.sources.importing",
    dropZone({
      title: "Drop or choose a bestiary",
      note: "A table, stat blocks, or another program's file is kept whole",
      accept: ROSTER_FILES,
      open: (file) => readRoster(file, taker),
      remedy: (file) => button("Say which column is which", () => rosterDialog(file, taker)),
      signal,
    }),
  );
}

/** @param {import("../core/address.js").Visit} visit */
export async function rosterScreen({ params: [id], signal }) {
  /** @type {Api["KeptRoster"]} */
  const roster = await get(`/v1/rosters/${id}`, { signal });
  const show = (/** @type {Api["Contestant"]} */ sheet) =>
    roster.ruleset === "d20" &&
    button("Show", () => openDialog(sheet.name ?? "", statBlock(() => sheet, { whole: true }).element), {
      name: `Show ${sheet.name}`,
    });
  const list = rosterSearch(id, show, keptPlace());
  await list.ready;
  return [
    pageHead({ title: roster.name ?? STARTER.name }, linkButton("All rosters", "/library/rosters")),
    h("div.stack.wide", warnings(roster.warnings), h("div.panel", list)),
  ];
}
