// Library: everything that is stored.

import { currentAddress } from "../core/address.js";
import { Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { pageHead } from "../ui/blocks.js";
import { linkButton } from "../ui/buttons.js";
import { rosterImport } from "./roster-import.js";
import { rosterKeeping } from "./roster.js";
import { shelf, SHELVES } from "./shelves.js";

/** The top bar leads back to the shelf that was left. */
let lastKind = "contests";

/** @param {import("../core/address.js").Visit} visit */
export async function libraryScreen({ params: [kind = lastKind], signal }) {
  if (!Object.hasOwn(SHELVES, kind))
    throw new Problem({ status: 404, detail: "The library has no such shelf." });
  lastKind = kind;
  const { query } = currentAddress();
  history.replaceState(history.state, "", `#/library/${kind}${query.size ? "?" : ""}${query}`);
  const tabs = Object.keys(SHELVES).map((each) =>
    h("a", { href: `#/library/${each}`, "aria-current": each === kind && "page" }, capital(each)),
  );
  const { noun, start } = SHELVES[kind];
  const list = await shelf(kind);
  return [
    pageHead(
      { title: "Library" },
      kind === "rosters"
        ? linkButton(...start)
        : linkButton(`New ${noun}`, start[1], { icon: "plus", kind: "primary" }),
    ),
    h(
      "div.stack.wide",
      h("nav.tabs", { "aria-label": "Shelves" }, tabs),
      kind === "characters" && (await rosterImport(signal)),
      kind === "rosters" && rosterKeeping(signal),
      h("div.panel", list),
    ),
  ];
}
