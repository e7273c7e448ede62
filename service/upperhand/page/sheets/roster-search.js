// The characters of a stored roster, searched and filtered, and a dialog that picks from any such roster.

import { getAll } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { emptyState } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";
import { listing } from "../ui/listing.js";
import { sheetInBrief } from "./traits.js";

export const STARTER = { id: "starter", name: "Starter monsters" };

const SIZES = ["tiny", "small", "medium", "large", "huge", "gargantuan"];

/** The last one that was picked from. */
const chosen = { roster: STARTER.id };

/** @param {string} id @param {(sheet: Api["Contestant"]) => import("../core/dom.js").Child} action @param {import("../ui/listing.js").Place} [place] */
export function rosterSearch(id, action, place = { query: {}, shown: 40 }) {
  const fields = new Fields(place.query);
  const sizes = SIZES.map((size) => /** @type {const} */ ([size, capital(size)]));
  const filters = h(
    "div.fields",
    fields.text("challenge", "Challenge", { placeholder: "1/4, or 2..5" }),
    fields.text("type", "Type", { placeholder: "beast" }),
    fields.select("size", "Size", [["", "Any"], ...sizes]),
  );
  const row = (/** @type {Api["Contestant"]} */ sheet) => {
    const kind = [sheet.size, sheet.type].filter(Boolean).join(" ");
    const facts = [capital(kind), sheet.challenge && `challenge ${sheet.challenge}`, sheetInBrief(sheet)];
    return [
      h("div.what", h("strong", sheet.name), h("small", facts.filter(Boolean).join(" · "))),
      action(sheet),
    ];
  };
  const empty = () => emptyState("book", "Nobody here", "This roster has no characters.");
  return listing({ path: `/v1/rosters/${id}/characters`, noun: "characters", row, empty, place, filters });
}

/** @param {(sheet: Api["Contestant"]) => void} take */
export async function pickFromRoster(take) {
  /** @type {{id: string, name: string | null}[]} */
  const rosters = [STARTER, ...(await getAll("/v1/rosters", { query: { limit: 2000 } }))];
  if (!rosters.some(({ id }) => id === chosen.roster)) chosen.roster = STARTER.id;
  const add = (/** @type {Api["Contestant"]} */ sheet) => {
    const pick = () => {
      dialog.close();
      take(sheet);
    };
    return button("Add", pick, { name: `Add ${sheet.name}` });
  };
  const found = h("div");
  const draw = () => fill(found, rosterSearch(chosen.roster, add));
  const options = rosters.map(({ id, name }) => /** @type {const} */ ([id, name ?? "Roster"]));
  const menu = h("div", { onchange: draw }, new Fields(chosen).select("roster", "Roster", options));
  draw();
  const dialog = openDialog("Add from a roster", rosters.length > 1 && menu, found);
}
