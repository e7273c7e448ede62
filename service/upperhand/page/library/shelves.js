// Each kind of stored thing, as a list.

import { remove } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, count, outcomeText, when } from "../core/format.js";
import { badge, emptyState } from "../ui/blocks.js";
import { iconButton, linkButton } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { keptPlace, listing } from "../ui/listing.js";
import { toast } from "../ui/toast.js";
import { contestFilters, inOwnDays } from "./contest-filters.js";
import { consequences } from "./deleting.js";
import { filingDialog, filingMarks } from "./filing.js";

/**
 * @typedef {object} Shelf
 * @property {string} noun
 * @property {import("../ui/icons.js").IconName} icon
 * @property {string} pitch what the empty shelf says
 * @property {[label: string, path: string]} start where to make the first one
 * @property {(item: any) => {fact?: string, marks?: import("../core/dom.js").Child}} [facts]
 */

/** @type {[string, string]} */
const DESIGN = ["Design an encounter", "/simulate"];

/** @param {string} noun @param {string} pitch @returns {Shelf} */
function jobShelf(noun, pitch) {
  const facts = (/** @type {Api["SimulationSummary"] | Api["StudySummary"]} */ { trials_done, status }) => ({
    fact: count(trials_done, "trial"),
    marks: status !== "done" && badge(capital(status), status === "failed" ? "bad" : "warn"),
  });
  return { noun, icon: "chart", pitch, start: DESIGN, facts };
}

/** @param {Api["ContestSummary"]} contest */
const contestFacts = (contest) => ({
  fact: count(contest.version, "event"),
  marks: [
    filingMarks(contest),
    contest.counted === false && badge("Not in their record"),
    contest.outcome ? badge(outcomeText(contest.outcome)) : badge("In play", "good"),
  ],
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
  adventures: jobShelf("adventure", "Chain fights and rests into a day, and see who is left."),
  batches: jobShelf("batch", "Drop a roster on the builder, or sweep a number."),
  balances: jobShelf("balance", "Ask “What makes it fair?” of any set-up."),
  weighings: jobShelf("weighing", "Ask “What does a point buy?” of any set-up."),
  coachings: jobShelf("coaching", "Ask “How much do tactics matter?” of any set-up."),
  proposals: jobShelf("proposal", "Ask “What should they meet?” of any party."),
  characters: {
    noun: "character",
    icon: "person",
    pitch: "Characters keep their wounds and growth from one contest to the next.",
    start: ["Create a character", "/characters/new"],
  },
  rosters: {
    noun: "roster",
    icon: "book",
    pitch: "Keep a bestiary here, and pick its monsters into any set-up.",
    start: ["See the starter monsters", "/rosters/starter"],
  },
  worlds: {
    noun: "world",
    icon: "globe",
    pitch: "A world sets the skills, powers and point budget of a campaign.",
    start: ["Create a world", "/worlds/new"],
  },
};

/**
 * A screen's own list, which keeps its search and its place.
 * @param {string} kind @param {string} [opens] the screen that an item opens
 */
export async function shelf(kind, opens = kind === "contests" ? "/play" : `/${kind}`) {
  const { icon, pitch, start } = SHELVES[kind];
  const row = (/** @type {any} */ item) => {
    const name = nameOf(kind, item);
    return [
      shelfRow(kind, item, opens),
      kind === "contests" && iconButton("edit", `Rename or tag ${name}`, () => filingDialog(item)),
      iconButton("trash", `Delete ${name}`, () => confirmDelete(kind, item)),
    ];
  };
  const empty = () => emptyState(icon, `No ${kind} yet`, pitch, linkButton(...start));
  const place = keptPlace();
  const narrowing = kind === "contests" && { filters: await contestFilters(place.query), asked: inOwnDays };
  const list = listing({ path: `/v1/${kind}`, noun: kind, row, empty, place, ...narrowing });
  await list.ready;
  return list;
}

/** @param {string} kind @param {any} item @param {string} opens */
export function shelfRow(kind, item, opens) {
  const { fact, marks } = SHELVES[kind].facts?.(item) ?? {};
  return h(
    "div.shelved",
    h(
      "a.what",
      { href: `#${opens}/${item.id}` },
      h("strong", nameOf(kind, item)),
      h("small", [when(item.created), fact].filter(Boolean).join(" · ")),
    ),
    h("div.badges", marks),
  );
}

/** @param {string} kind @param {{name: string | null}} item */
const nameOf = (kind, { name }) => name ?? `Unnamed ${SHELVES[kind].noun}`;

/**
 * It says which of several namesakes will go.
 * @param {string} kind @param {{id: string, name: string | null, created?: string, origin_kind?: string | null}} item
 * @param {() => unknown} [after]
 */
export async function confirmDelete(kind, item, after) {
  const more = await consequences(kind, item);
  const name = nameOf(kind, item);
  const submit = async () => {
    await remove(`/v1/${kind}/${item.id}`);
    toast(`Deleted ${name}.`);
    after?.();
  };
  const made =
    item.created && `, ${item.origin_kind ? `the ${item.origin_kind}` : "the one"} of ${when(item.created)},`;
  formDialog(
    { title: `Delete this ${SHELVES[kind].noun}?`, action: "Delete", kind: "danger", submit },
    h("p", h("strong", name), made, " will be gone for good."),
    more && h("p", more),
  );
}
