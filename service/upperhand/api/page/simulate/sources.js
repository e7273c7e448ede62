// Where a set-up can start from: an example, a blank form, or a file.

import { ask, getFile } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { button } from "../ui/buttons.js";
import { dropZone } from "../ui/files.js";
import { blankSetup, example, EXAMPLES, replaceDraft, rulesetOf } from "./draft.js";

/** @param {import("./draft.js").Draft} draft @param {AbortSignal} signal */
export function sourcesPanel(draft, signal) {
  const open = async (/** @type {File} */ file) => {
    if (/\.(json|ya?ml)$/i.test(file.name)) {
      return replaceDraft({ setup: await ask("/v1/setups/read", file) }, `Opened ${file.name}.`);
    }
    const { world } = draft.setup;
    /** @type {Api["Roster"]} */
    const roster = await ask("/v1/rosters", file, {
      query: { world: typeof world === "string" ? world : null },
    });
    const fits = roster.ruleset === rulesetOf(draft.setup);
    const parts = fits ? {} : { setup: draft.aside ?? blankSetup(roster.ruleset), aside: draft.setup };
    return replaceDraft(
      { ...parts, roster: { ...roster, name: file.name }, question: { kind: "roster" } },
      `Read ${count(roster.characters.length, "character")} from ${file.name}.`,
    );
  };
  const chips = [...EXAMPLES].map(([name, label]) =>
    button(label, async () => replaceDraft({ setup: await example(name) }, `Opened the example “${label}”.`)),
  );
  return h(
    "section.sources",
    { "aria-label": "Start from" },
    h(
      "div.chips",
      h("span.kicker", "Start from"),
      chips,
      button("A roster", async () =>
        open(new File([await getFile("/page/examples/roster.csv")], "roster.csv")),
      ),
      button("Blank", () => replaceDraft({ setup: blankSetup(rulesetOf(draft.setup)) }, "Cleared the form.")),
    ),
    dropZone({
      title: "Drop or choose a file",
      note: "A roster (CSV, xlsx) or a set-up (JSON, YAML)",
      accept: ".csv,.tsv,.txt,.xlsx,.json,.yaml,.yml",
      open,
      signal,
    }),
  );
}
