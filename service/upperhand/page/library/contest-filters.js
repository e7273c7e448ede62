// Narrowing the list of contests by tag, status, character and date.

import { getAll } from "../core/api.js";
import { h, refill } from "../core/dom.js";
import { keepShown } from "../core/said.js";
import { fold } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { allTags } from "./filing.js";
import { tagRecapDialog } from "./recaps.js";

/** @param {Record<string, string>} query */
export async function contestFilters(query) {
  const fields = new Fields(query);
  const day = (/** @type {string} */ key, /** @type {string} */ label) => {
    const field = fields.text(key, label);
    field.querySelector("input")?.setAttribute("type", "date");
    return field;
  };
  const controls = h("div.fields.roomy");
  const read = () => Promise.all([allTags(), getAll("/v1/characters", { query: { limit: 2000 } })]);
  const draw = (/** @type {[string[], Api["Entry"][]]} */ [tags, characters]) => {
    const names = characters.map(({ id, name }) => /** @type {const} */ ([id, name ?? "Unnamed"]));
    refill(
      controls,
      fields.select("tag", "Tag", [["", "Any"], ...plainOptions(tags)]),
      fields.select("status", "Status", [
        ["", "Any"],
        ["active", "In play"],
        ["ended", "Ended"],
      ]),
      fields.select("character", "Character", [["", "Anyone"], ...names]),
      day("since", "Begun from"),
      day("until", "Begun until"),
    );
  };
  // The list itself says so if the server is away.
  await keepShown(controls, read, draw).catch(() => draw([[], []]));
  const recap = h(
    "div.actions",
    button("Recap of this tag", () => tagRecapDialog(query.tag), { icon: "book" }),
  );
  const oninput = () => (recap.hidden = !query.tag);
  oninput();
  return h("div.stack", { oninput }, fold("Filters", controls), recap);
}

/** The days are the user's own, and the API's are those of UTC. @param {Record<string, string>} query */
export function inOwnDays({ since, until, ...rest }) {
  const moment = (/** @type {string | undefined} */ day, /** @type {string} */ time) =>
    day && (new Date(`${day}T${time}`).toJSON() ?? day);
  return { ...rest, since: moment(since, "00:00:00"), until: moment(until, "23:59:59.999") };
}
