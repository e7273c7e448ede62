// A stored character: the sheet as it stands, what can happen to it, and its history.

import { go } from "../core/address.js";
import { get, post } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { capital, count, when } from "../core/format.js";
import { lossLegend, traitLists, vitalBars } from "../table/sheet.js";
import { badge, pageHead, panel, tint } from "../ui/blocks.js";
import { button, iconButton } from "../ui/buttons.js";
import { listing } from "../ui/listing.js";
import { toast } from "../ui/toast.js";
import { characterTools } from "./character-tools.js";
import { confirmDelete } from "./shelves.js";

const PAGE_EVENTS = 50;

/** @typedef {(command: object) => Promise<void>} Send */

/** @param {import("../core/address.js").Visit} visit */
export async function characterScreen({ params: [id], signal }) {
  const path = `/v1/characters/${id}`;
  const [head, body, history, earlier] = [h("div"), h("div.stack.wide"), h("ol.history"), h("div.actions")];

  /** Add the page of events that ends at `last`. @param {number} last @param {boolean} isFirstPage */
  async function readHistory(last, isFirstPage) {
    const after = Math.max(0, last - PAGE_EVENTS);
    /** @type {{items: Api["CharacterStep"]["events"]}} */
    const { items } = await get(`${path}/events`, { query: { after, limit: last - after }, signal });
    if (isFirstPage) fill(history);
    history.append(
      ...items
        .reverse()
        .map((event) => h("li", h("span", event.text), event.time && h("small", when(event.time)))),
    );
    fill(earlier, after > 0 && button("Show earlier", () => readHistory(after, false)));
  }

  /** @param {Api["CharacterState"]} character */
  async function draw(character) {
    const { name, world, ruleset, cost, version } = character;
    const note = [capital(ruleset), world.world.name ?? "Plain rules", count(cost, "point")].join(" · ");
    const drop = () => confirmDelete("characters", id, name, () => go("/library/characters"));
    const kicker = h("a", { href: "#/library/characters" }, "Characters");
    refill(head, pageHead({ kicker, title: name, note }, iconButton("trash", `Delete ${name}`, drop)));
    refill(body, sheetPanel(character), petitions(character, send), characterTools(character, send));
    await readHistory(version, true);
  }

  /** @type {Send} */
  async function send(command) {
    /** @type {Api["CharacterStep"]} */
    const step = await post(`${path}/commands`, command);
    toast(step.events.map((event) => event.text).join(" "));
    await draw(step.state);
  }

  await draw(await get(path, { signal }));
  const contests = listing({
    path: `${path}/contests`,
    noun: "contests",
    row: (/** @type {Api["Entry"]} */ entry) =>
      h(
        "a.what",
        { href: `#/play/${entry.id}` },
        h("strong", entry.name ?? "Unnamed contest"),
        h("small", when(entry.created)),
      ),
    empty: () => h("p.muted", "None yet. Add them to a side in the builder."),
  });
  return [
    head,
    h(
      "div.with-aside",
      body,
      h("div.stack.wide", panel("History", history, earlier), panel("Contests", contests)),
    ),
  ];
}

/** @param {Api["CharacterState"]} character */
function sheetPanel({ sheet, world, damage, fatigue, tracks, uses_left, out, dormant, capacity }) {
  const levels = (/** @type {Record<string, any>} */ traits = {}) =>
    Object.fromEntries(Object.entries(traits).map(([name, value]) => [name, value.level ?? value]));
  const traits = {
    ...sheet,
    qualities: levels(sheet.qualities),
    powers: levels(sheet.powers),
    damage,
    fatigue,
    tracks,
    power_uses: uses_left,
  };
  const endurances = ["BE", "ME", ...Object.values(world.world.groups ?? {}).map((group) => group.endurance)];
  const vitals = [...new Set(endurances)].filter((name) => sheet.attributes?.[name] !== undefined);
  const attacks = sheet.attacks?.map(
    (attack) => `${attack.name ?? "Attack"} (${attack.dice ?? attack.damage})`,
  );
  const facts = [
    ["Attacks", attacks?.join(", ")],
    ["Defends with", sheet.defense],
    ["Armor", sheet.armor],
    ["Unused in this world", dormant.join(", ")],
    [
      "With no check",
      capacity &&
        `Lifts ${capacity.lift_kg} kg, carries ${capacity.carry_kg} kg, throws ${capacity.throw_m} m`,
    ],
  ].filter(([, value]) => value);
  return h(
    "section.panel.character",
    tint(0),
    h("div.panel-head", h("h2", "As they stand"), out && badge("Out", "bad"), lossLegend()),
    vitalBars(traits, vitals),
    traitLists(traits),
    h(
      "dl.ledger",
      facts.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
    ),
  );
}

/** @param {Api["CharacterState"]} character @param {Send} send */
function petitions(character, send) {
  const row = (/** @type {Api["GrowthPetition"]} */ { trait, points, argument }) =>
    h(
      "li",
      h("div.what", h("strong", `${trait} +${points}`), argument && h("small", argument)),
      button("Grant", () => send({ type: "ruling", trait, granted: true }), {
        kind: "primary",
        name: `Grant ${trait}`,
      }),
      button("Deny", () => send({ type: "ruling", trait, granted: false }), { name: `Deny ${trait}` }),
    );
  return (
    character.petitions.length > 0 &&
    panel("Petitions to grow", h("ul.listing", character.petitions.map(row)))
  );
}
