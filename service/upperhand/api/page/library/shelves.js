// Each kind of stored thing, as a list.

import { remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count, outcomeText, when } from "../core/format.js";
import { badge, emptyState } from "../ui/blocks.js";
import { iconButton, linkButton } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { listing } from "../ui/listing.js";
import { toast } from "../ui/toast.js";

/**
 * @typedef {object} Shelf
 * @property {string} noun
 * @property {import("../ui/icons.js").IconName} icon
 * @property {string} pitch what the empty shelf says
 * @property {[label: string, path: string]} start where to make the first one
 * @property {(item: any) => {fact?: string, mark?: import("../core/dom.js").Child}} [facts]
 */

/** @type {[string, string]} */
const DESIGN = ["Design an encounter", "/simulate"];

/** @param {string} noun @param {string} pitch @returns {Shelf} */
function jobShelf(noun, pitch) {
  const facts = (/** @type {Api["SimulationSummary"] | Api["StudySummary"]} */ { trials_done, status }) => ({
    fact: count(trials_done, "trial"),
    mark: status !== "done" && badge(capital(status), status === "failed" ? "bad" : "warn"),
  });
  return { noun, icon: "chart", pitch, start: DESIGN, facts };
}

/** @param {Api["ContestSummary"]} contest */
const contestFacts = ({ version, outcome }) => ({
  fact: count(version, "event"),
  mark: outcome ? badge(outcomeText(outcome)) : badge("In play", "good"),
});

/** By the name of their collection in the API. @type {Record<string, Shelf>} */
export const SHELVES = {
  contests: {
    noun: "contest",
    icon: "die",
    pitch: "Set up the sides, then choose “Play it at the table”.",
    start: DESIGN,
    facts: contestFacts,
  },
  simulations: jobShelf("simulation", "Ask “Who wins?” of any set-up."),
  batches: jobShelf("batch", "Drop a roster on the builder, or sweep a number."),
  balances: jobShelf("balance", "Ask “What makes it fair?” of any set-up."),
  weighings: jobShelf("weighing", "Ask “What does a point buy?” of any set-up."),
  characters: {
    noun: "character",
    icon: "person",
    pitch: "Characters keep their wounds and growth from one contest to the next.",
    start: ["Create a character", "/characters/new"],
  },
  worlds: {
    noun: "world",
    icon: "globe",
    pitch: "A world sets the skills, powers and point budget of a campaign.",
    start: ["Create a world", "/worlds/new"],
  },
};

/** @param {string} kind @param {string} [opens] the screen that an item opens */
export function shelf(kind, opens = kind === "contests" ? "/play" : `/${kind}`) {
  const { noun, icon, pitch, start, facts } = SHELVES[kind];
  const row = (/** @type {Api["Entry"]} */ item, /** @type {() => unknown} */ refresh) => {
    const name = item.name ?? `Unnamed ${noun}`;
    const { fact, mark } = facts?.(item) ?? {};
    return [
      h(
        "a.what",
        { href: `#${opens}/${item.id}` },
        h("strong", name),
        h("small", [when(item.created), fact].filter(Boolean).join(" · ")),
      ),
      mark,
      iconButton("trash", `Delete ${name}`, () => confirmDelete(kind, item.id, name, refresh)),
    ];
  };
  const empty = () => emptyState(icon, `No ${kind} yet`, pitch, linkButton(...start));
  return listing({ path: `/v1/${kind}`, noun: kind, row, empty });
}

/** @param {string} kind @param {string} id @param {string} name @param {() => unknown} after */
export function confirmDelete(kind, id, name, after) {
  const submit = async () => {
    await remove(`/v1/${kind}/${id}`);
    toast(`Deleted ${name}.`);
    await after();
  };
  formDialog(
    { title: `Delete this ${SHELVES[kind].noun}?`, action: "Delete", kind: "danger", submit },
    h("p", h("strong", name), " will be gone for good."),
  );
}
