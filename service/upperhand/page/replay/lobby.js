// Replay, before a contest is chosen.

import { go } from "../core/address.js";
import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { shelf } from "../library/shelves.js";
import { pageHead } from "../ui/blocks.js";
import { dropZone } from "../ui/files.js";
import { toast } from "../ui/toast.js";

/** @param {import("../core/address.js").Visit} visit */
export async function replayLobbyScreen({ signal }) {
  const open = async (/** @type {File} */ file) => {
    /** @type {Api["Step"]} */
    const step = await post("/v1/contests/import", file);
    const verdict = step.warnings.length ? "is in your library." : "checks out, and is in your library.";
    toast([`${file.name} ${verdict}`, ...step.warnings].join(" "));
    go(`/replay/contests/${step.id}`);
  };
  const contests = await shelf("contests", "/replay/contests");
  return [
    pageHead({
      title: "Watch it again",
      note: "Step through any contest, see where it turned, and play on from any moment.",
    }),
    h(
      "div.stack.wide",
      dropZone({
        title: "Drop or choose an exported contest",
        note: "Every step in it is checked against the rules",
        accept: ".json",
        open,
        signal,
      }),
      h("div.panel", contests),
    ),
  ];
}
