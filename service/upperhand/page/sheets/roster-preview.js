// How a roster is read: which column is which, and which game it was written for.

import { ask, Problem } from "../core/api.js";
import { fill, h, refill, uniqueId } from "../core/dom.js";
import { count, messageOf, reason } from "../core/format.js";
import { coalesced } from "../core/pacing.js";
import { forgetTyping, typingIn } from "../core/typing.js";
import { fieldWords } from "../core/wording.js";
import { notice, warnings } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { closeDialogs, formDialog } from "../ui/dialog.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { report } from "../ui/toast.js";
import { termsInWords } from "./terms-form.js";
import { everydayName, sheetInBrief } from "./traits.js";

/** @typedef {import("../core/api.js").Query} Query */
/**
 * Who wants the roster. `take` is told the `query` that read it, which reads the file the same way again.
 * @typedef {{query: Query, action: string, take: (roster: Api["Roster"], file: File, query: Query) => unknown}} Taker
 */

const SHOWN_ROWS = 5;
export const ROSTER_FILES = ".csv,.tsv,.txt,.md,.xlsx,.json,.yaml,.yml,.xml,.db";
export const PASTED = "the pasted text";

/** @type {import("../ui/fields.js").Option[]} */
const GAMES = [
  ["", "As the file shows"],
  ["d20", "A d20 game"],
  ["fudge", "Fudge"],
];

/** @param {File} file @param {Query} query @returns {Promise<Api["RosterPreview"]>} */
export const previewOf = (file, query) => ask("/v1/rosters/preview", file, { query });

/** Take a roster as it is, or show it first if it may be of another game. @param {File} file @param {Taker} taker */
export async function readRoster(file, taker) {
  const { query } = taker;
  const preview = await previewOf(file, query);
  if (preview.suggests && !query.convert) return rosterDialog(file, taker);
  // Unlike a preview's, this refusal names every bad cell.
  return taker.take(preview.roster ?? (await ask("/v1/rosters", file, { query })), file, query);
}

/** The text stays until its characters are taken. @param {Taker} taker */
export function pasteDialog(taker) {
  const pasted = typingIn(PASTED, { text: "" });
  const box = h("textarea", { id: uniqueId(), rows: 12, oninput: () => (pasted.text = box.value) });
  box.value = pasted.text;
  const back = () => {
    closeDialogs();
    pasteDialog(taker);
  };
  /** @type {Taker["take"]} */
  const take = async (...read) => {
    await taker.take(...read);
    return forgetTyping(PASTED);
  };
  const submit = async () => {
    if (!box.value.trim()) throw new Problem({ field: "text", detail: "Paste something first." });
    await rosterDialog(
      new File([box.value], PASTED),
      { ...taker, take },
      button("Change the text", back, { icon: "edit" }),
    );
  };
  const label = h("label", { for: box.id }, "A d20 stat block, or rows from a spreadsheet");
  formDialog(
    { title: "Paste characters", action: "Read it", submit },
    standsFor(h("div.field", label, box), () => "text"),
  );
}

/** @param {File} file @param {Taker} taker @param {HTMLElement} [back] the way back to what was pasted */
export async function rosterDialog(file, { query: given, action, take }, back) {
  const said = String(given.columns ?? "").split(",");
  /** @type {Record<string, any>} */
  const chosen = {
    ...given,
    columns: Object.fromEntries(said.filter(Boolean).map((pair) => pair.split("="))),
  };
  const query = () => ({
    ...chosen,
    columns: Object.entries(chosen.columns ?? {})
      .map((pair) => pair.join("="))
      .join(","),
  });
  let preview = await previewOf(file, query());
  // Left to itself, the server takes the first worksheet that it can read, and that may change with the game.
  if (preview.sheets.length > 1) {
    chosen.sheet = preview.sheet ?? chosen.sheet ?? preview.sheets[0];
    if (!preview.sheet) preview = await previewOf(file, query());
  }
  const [columns, outcome] = [h("div"), h("div.stack", { "aria-live": "polite" })];
  const draw = () => {
    refill(columns, preview.columns.length > 0 && columnsForm(preview, chosen, reread));
    fill(outcome, outcomeOf(preview));
  };
  const read = coalesced(async () => {
    try {
      preview = await previewOf(file, query());
      draw();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      fill(outcome, notice(messageOf(error), "bad"));
    }
  });
  const reread = () => read().catch(report);
  const fields = new Fields(chosen);
  const worksheet =
    preview.sheets.length > 1 && fields.select("sheet", "Worksheet", plainOptions(preview.sheets));
  // Another worksheet has other columns, and another game other meanings.
  const readAfresh = () => {
    delete chosen.columns;
    reread();
  };
  const submit = async () => take(await ask("/v1/rosters", file, { query: query() }), file, query());
  draw();
  closeDialogs();
  formDialog(
    { title: `Reading ${file.name}`, action, submit },
    h("div.fields", { onchange: readAfresh }, fields.select("convert", "Written for", GAMES), worksheet),
    columns,
    outcome,
    back && h("div.actions", back),
  );
}

/** @param {Api["RosterPreview"]} preview @param {Record<string, any>} chosen @param {() => unknown} reread */
function columnsForm({ columns, meanings }, chosen, reread) {
  const words = (/** @type {string} */ meaning) => {
    const everyday = everydayName(meaning);
    return everyday
      ? `${meaning} (${everyday})`
      : meaning === "ignore"
        ? "Leave it out"
        : fieldWords(meaning);
  };
  const options = meanings.map((meaning) => /** @type {const} */ ([meaning, words(meaning)]));
  const row = (/** @type {Api["RosterColumn"]} */ { key, heading, meaning, samples }) => {
    const typed = { meaning };
    const onchange = () => {
      chosen.columns = { ...chosen.columns, [key]: typed.meaning };
      reread();
    };
    return h(
      "li",
      { onchange },
      h("div.what", h("strong", heading || key), h("small", samples.join(", "))),
      new Fields(typed).select("meaning", `${heading || key} is`, options, { bare: true }),
    );
  };
  return h("ul.listing.columns", { "aria-label": "Columns" }, columns.map(row));
}

/** @param {Api["RosterPreview"]} preview */
function outcomeOf({ roster, refusal }) {
  if (!roster) return notice(reason({ detail: refusal ?? "It holds no characters." }), "bad");
  const { characters } = roster;
  const terms = termsInWords(roster.terms ?? {});
  return [
    h("h3", count(characters.length, "character")),
    h(
      "ul.listing",
      characters
        .slice(0, SHOWN_ROWS)
        .map((sheet) => h("li", h("div.what", h("strong", sheet.name), h("small", sheetInBrief(sheet))))),
    ),
    characters.length > SHOWN_ROWS && h("p.muted", `and ${characters.length - SHOWN_ROWS} more`),
    terms.length > 0 && h("p.muted", `Their contests get the term ${terms.join(", ")}.`),
    warnings(roster.warnings),
  ];
}
