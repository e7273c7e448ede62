// Library: everything that is stored.

import { Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { pageHead } from "../ui/blocks.js";
import { linkButton } from "../ui/buttons.js";
import { rosterImport } from "./roster-import.js";
import { rosterKeeping } from "./roster.js";
import { shelf, SHELVES } from "./shelves.js";

/** @param {import("../core/address.js").Visit} visit */
export async function libraryScreen({ params: [kind = "contests"], signal }) {
  if (!Object.hasOwn(SHELVES, kind))
    throw new Problem({ status: 404, detail: "The library has no such shelf." });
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
      kind === "characters" && (await rosterImport(list.refresh, signal)),
      kind === "rosters" && rosterKeeping(list.refresh, signal),
      h("div.panel", list),
    ),
  ];
}
