// Looking back in words: the recap of a contest or of a tag, and a character's record.

import { get, Problem } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { count, percent, reason, whole } from "../core/format.js";
import { keepShown } from "../core/said.js";
import { button } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";
import { saveFile } from "../ui/files.js";
import { report } from "../ui/toast.js";
import { allTags } from "./filing.js";

/** It fills in once it is read. @param {string} path a contest's or a trial's @param {AbortSignal} signal */
export function recapText(path, signal) {
  const element = h("div.recap");
  const show = (/** @type {Api["Recap"]} */ { name, text, markdown }) =>
    fill(element, h("p", text), saver(markdown, `${name ?? "Contest"} recap`));
  keepShown(element, () => get(`${path}/recap`, { signal }), show).catch((error) => explain(element, error));
  return element;
}

/** @param {string} tag */
export async function tagRecapDialog(tag) {
  /** @type {Api["TagRecap"]} */
  const { text, markdown, contests, omitted } = await get(`/v1/tags/${encodeURIComponent(tag)}/recap`);
  const chapter = (/** @type {Api["Recap"]} */ each) =>
    h(
      "li",
      h("h3", h("a", { href: `#/replay/contests/${each.id}` }, each.name ?? "Unnamed contest")),
      h("p", each.text),
    );
  openDialog(
    `Recap of ${tag}`,
    h("div.recap", h("p", text), saver(markdown, `${tag} recap`)),
    omitted > 0 && h("p.muted", `This leaves out the ${count(omitted, "oldest contest")}.`),
    h("ol.stack", contests.map(chapter)),
  );
}

/** @param {string} path a character's @param {AbortSignal} signal */
export async function recordPanel(path, signal) {
  const [query, body, filter] = [{ tag: undefined }, h("div.stack"), h("div")];
  const failed = (/** @type {unknown} */ error) => explain(body, error);
  const read = () => get(`${path}/record`, { query, signal });
  const shown = keepShown(body, read, (record) => fill(body, recordView(record)));
  shown.catch(failed);
  filter.addEventListener("change", () => shown.then((refresh) => refresh()).catch(failed));
  const offer = (/** @type {string[]} */ tags) => {
    const options = tags.map((tag) => /** @type {const} */ ([tag, `Tagged ${tag}`]));
    refill(
      filter,
      tags.length > 0 &&
        new Fields(query).select("tag", "Record in", [["", "All contests"], ...options], { bare: true }),
    );
  };
  await keepShown(filter, () => allTags(signal), offer);
  return h("section.panel", h("div.panel-head", h("h2", "Record"), filter), body);
}

/** @param {Api["CharacterRecord"]} record */
function recordView(record) {
  const { contests, wins, losses, draws, active, hits, attacks, hit_rate, luck } = record;
  if (!contests) return h("p.muted", "No contests yet.");
  const ends = [`${wins} won`, `${losses} lost`, draws && `${draws} drawn`, active && `${active} in play`];
  const facts = [
    ["Contests", whole(contests), ends.filter(Boolean).join(", ")],
    ["Actions", whole(record.actions)],
    ["Hit rate", hit_rate === null ? "–" : percent(hit_rate, 0), `${whole(hits)} of ${whole(attacks)}`],
    ["Damage dealt", whole(record.damage_dealt), `${count(record.foes_downed, "foe")} downed`],
    ["Damage taken", whole(record.damage_taken)],
    ["Healing given", whole(record.healing_given), `${whole(record.healing_received)} received`],
    [
      "Times down",
      whole(record.times_down),
      record.times_fled > 0 && `fled ${count(record.times_fled, "time")}`,
    ],
  ];
  return [
    h(
      "dl.record",
      facts.map(([name, value, note]) => h("div", h("dt", name), h("dd", value, note && h("small", note)))),
    ),
    h("div.recap", h("p.muted", luck.text), saver(record.markdown, `${record.name} record`)),
  ];
}

/** @param {string} markdown @param {string} name */
function saver(markdown, name) {
  const save = () => saveFile(new Blob([markdown], { type: "text/markdown" }), `${name}.md`);
  return button("Save as Markdown", save, { icon: "download", kind: "quiet" });
}

/** @param {HTMLElement} element @param {unknown} error */
function explain(element, error) {
  if (error instanceof Problem) fill(element, h("p.muted", reason(error.faults[0])));
  else report(error);
}
