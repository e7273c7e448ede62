// A stored character: the sheet as it stands, what can happen to it, and its history.

import { go } from "../core/address.js";
import { get, getEvents, post, Problem } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { capital, count, when } from "../core/format.js";
import { keepShown } from "../core/said.js";
import { statBlock } from "../sheets/stat-block.js";
import { leftToday, rechargeInWords } from "../sheets/traits.js";
import { heroMeters } from "../results/heroes.js";
import { takenBackIn } from "../table/log.js";
import { lossLegend, traitLists, vitalBars } from "../table/sheet.js";
import { badge, pageHead, panel, tint } from "../ui/blocks.js";
import { button, iconButton } from "../ui/buttons.js";
import { keptPlace, listing } from "../ui/listing.js";
import { report, toast } from "../ui/toast.js";
import { characterTools } from "./character-tools.js";
import { recordPanel } from "./recaps.js";
import { confirmDelete, shelfRow } from "./shelves.js";
import { worldName } from "./travel.js";

const PAGE_EVENTS = 50;

/** @typedef {(command: object) => Promise<void>} Send */
/** @typedef {{path: string, state: Api["CharacterState"], send: Send}} Stored */

/** @param {import("../core/address.js").Visit} visit */
export async function characterScreen({ params: [id], signal }) {
  const path = `/v1/characters/${id}`;
  const [head, body, history, earlier] = [h("div"), h("div.stack.wide"), h("ol.history"), h("div.actions")];
  const stored = /** @type {Stored} */ ({ path, send });

  /** Newest first, so an undo is read before what it took back. @type {Api["CharacterStep"]["events"]} */
  let told = [];

  /** Add the page of events that ends at `last`. @param {number} last @param {boolean} isFirstPage */
  async function readHistory(last, isFirstPage) {
    const after = Math.max(0, last - PAGE_EVENTS);
    /** @type {Api["CharacterStep"]["events"]} */
    const items = await getEvents(`${path}/events`, after, last, { signal });
    told = [...(isFirstPage ? [] : told), ...items.reverse()];
    const isTakenBack = takenBackIn(told);
    const line = (/** @type {(typeof told)[number]} */ event) =>
      h(
        "li",
        { class: isTakenBack(event) && "taken-back" },
        h("span.said", event.text),
        h("small", `Event ${event.seq}`, event.time && ` · ${when(event.time)}`),
      );
    fill(history, told.map(line));
    fill(earlier, after > 0 && button("Show earlier", () => readHistory(after, false)));
  }

  /** @param {Api["CharacterState"]} character */
  async function draw(character) {
    const { name, world, ruleset, cost, version } = (stored.state = character);
    const isD20 = ruleset === "d20";
    const facts = isD20
      ? [ruleset, character.unhurt.build]
      : [capital(ruleset), worldName(world), count(cost, "point")];
    const note = facts.filter(Boolean).join(" · ");
    const drop = () => confirmDelete("characters", character, () => go("/library/characters"));
    const kicker = h("a", { href: "#/library/characters" }, "Characters");
    refill(head, pageHead({ kicker, title: name, note }, iconButton("trash", `Delete ${name}`, drop)));
    refill(
      body,
      (isD20 ? statBlockPanel : sheetPanel)(character),
      petitions(character, send),
      characterTools(stored),
    );
    await readHistory(version, true);
  }

  /** @type {Send} */
  async function send(command) {
    /** @type {Api["CharacterStep"]} */
    const step = await post(`${path}/commands`, command).catch(async (error) => {
      if (!(error instanceof Problem) || error.code !== "stale_version") throw error;
      await refresh();
      const last = history.querySelector("span")?.textContent;
      throw new Problem({
        code: error.code,
        detail: `They were changed elsewhere meanwhile: ${last} Press again to go ahead.`,
      });
    });
    toast(step.events.map((event) => event.text).join(" "));
    // The command is stored, and to fail now would invite sending it twice.
    await refresh().catch(report);
  }

  const refresh = await keepShown(body, () => get(path, { signal }), draw);
  const contests = listing({
    path: `${path}/contests`,
    noun: "contests",
    row: (entry) => shelfRow("contests", entry, "/play"),
    empty: () => h("p.muted", "None yet. Add them to a side in the builder."),
    place: keptPlace(),
  });
  await contests.ready;
  return [
    head,
    h(
      "div.with-aside",
      h("div.stack.wide", body, await recordPanel(path, signal), panel("Contests", contests)),
      panel("History", history, earlier),
    ),
  ];
}

/** @param {Api["CharacterState"]} character */
function statBlockPanel({ sheet, unhurt, damage, uses = {}, uses_left, out }) {
  const left = sheet.hp ?? 0;
  const notes = [damage.maximum ? `The maximum is ${sheet.max_hp} until a long rest` : ""];
  return h(
    "section.panel.character",
    tint(0),
    h("div.panel-head", h("h2", "As they stand"), out && badge(sheet.dead ? "Dead" : "Down", "bad")),
    heroMeters([{ label: "Hit points", left, unhurt: unhurt.hp ?? 0, uses: {}, notes }]),
    h(
      "dl.ledger",
      Object.entries(uses).map(([name, size]) =>
        h("div", h("dt", name), h("dd", `${uses_left[name]} of ${size}`)),
      ),
    ),
    statBlock(() => unhurt).element,
  );
}

/** @param {Api["CharacterState"]} character */
function sheetPanel({ sheet, vitals = [], damage, fatigue, tracks, uses_left, out, dormant, capacity }) {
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
  const attacks = sheet.attacks?.map((attack) =>
    moveLine(attack, "Attack", [
      attack.dice ?? attack.damage,
      attack.ranged && "ranged",
      attack.inflicts?.name,
    ]),
  );
  const aids = sheet.aids?.map((aid) => {
    const { heals, dice, revives, cures, grants } = aid;
    return moveLine(aid, "Aid", [
      heals && `heals ${dice ?? heals}`,
      revives && "revives",
      cures && `ends ${cures}`,
      grants?.name,
    ]);
  });
  const facts = [
    ["Attacks", attacks?.length && attacks],
    ["Aids", aids?.length && aids],
    ["Defends with", sheet.defense],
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

/** @param {Api["Attack"] | Api["Aid"]} move @param {string} usual its name if it has none @param {unknown[]} effects */
function moveLine({ name, targets = 1, uses, per, spent = 0, recharge, tax }, usual, effects) {
  const notes = [
    ...effects,
    targets !== 1 && (targets === "all" ? "everyone" : `up to ${targets} targets`),
    typeof uses === "number" && (per === "day" ? leftToday(uses, spent) : `${uses} a contest`),
    rechargeInWords(recharge),
    tax && `${tax} fatigue`,
  ];
  return h("div", name ?? usual, " ", h("small", notes.filter(Boolean).join(", ")));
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
