// Play, before a contest is chosen.

import { h } from "../core/dom.js";
import { shelf } from "../library/shelves.js";
import { pageHead } from "../ui/blocks.js";
import { linkButton } from "../ui/buttons.js";

export async function lobbyScreen() {
  return [
    pageHead(
      { title: "At the table", note: "Pick up a contest where it stands, or set up a new one." },
      linkButton("New contest", "/simulate", { icon: "plus", kind: "primary" }),
    ),
    h("div.panel", await shelf("contests")),
  ];
}
