// How each contestant fares: who goes down, what they have left, and what they do.

import { bars } from "../charts/bars.js";
import { h, refill } from "../core/dom.js";
import { percent } from "../core/format.js";
import { castOf } from "../table/cast.js";
import { dataTable, fold, stackedPanel, tint } from "../ui/blocks.js";
import { Fields } from "../ui/fields.js";

/** @typedef {Api["ContestantResult"] & {label: string, look: import("../core/dom.js").Props}} Row */
/** @typedef {[head: string, value: (row: any) => number | null | undefined, shown?: (value: number) => string]} Column */

const mean = (/** @type {number} */ value) => value.toFixed(1);
const rate = (/** @type {number} */ value) => percent(value, 0);

/** @type {Column[]} */
const DEEDS = [
  ["Hits", (row) => row.hit_rate, rate],
  ["Dealt", (row) => row.damage_dealt],
  ["Foes downed", (row) => row.foes_downed, (value) => value.toFixed(2)],
  ["Healing", (row) => row.healing_given],
  ["Advantage won", (row) => row.advantage_won],
  ["Chips left", (row) => row.chips_left],
  ["Taken", (row) => row.damage_taken],
  ["Fatigue", (row) => row.fatigue],
];

/** @type {Column[]} */
const MOVES = [
  ["Uses", (move) => move.uses],
  ["Works", (move) => move.hit_rate, rate],
  ["Damage", (move) => move.damage],
  ["Healing", (move) => move.healing],
];

/** `view` outlives a redraw, and holds whether copies are unfolded. @param {Api["SimulationResult"]} result @param {{copies?: boolean}} view */
export function contestantPanels(result, view) {
  const element = h("div.stack.wide");
  const draw = () => {
    const rows = rowsOf(result, view.copies);
    const unfolder = Boolean(result.groups?.length) && new Fields(view).check("copies", "Show each copy");
    if (unfolder) unfolder.addEventListener("input", draw);
    const halves = [falling(result, rows, unfolder), remaining(rows)].filter(Boolean);
    refill(
      element,
      halves.length > 0 && h("div.halves", halves),
      deeds(result, rows, !halves[0] && unfolder),
    );
  };
  draw();
  return element;
}

/** A group stands where its first copy would. @param {Api["SimulationResult"]} result @param {boolean} [unfolded] @returns {Row[]} */
function rowsOf(result, unfolded) {
  const cast = castOf(result);
  const groups = new Map(result.groups?.flatMap((group) => (group.copies ?? []).map((id) => [id, group])));
  const rows = result.contestants.map((each) => (!unfolded && groups.get(each.id)) || each);
  return [...new Set(rows)].map((row) => ({
    ...row,
    label: row.label ?? cast.name(row.id),
    look: tint(result.sides.findIndex((side) => side.name === row.side)),
  }));
}

/** @param {Api["SimulationResult"]} result @param {Row[]} rows @param {import("../core/dom.js").Child} unfolder */
function falling({ sides }, rows, unfolder) {
  if (!rows.some((row) => row.out_rate || row.fell_rate || row.damage_taken)) return null;
  const down = isForChips(rows) ? "broke" : "down";
  const bar = (
    /** @type {Row} */ { label, look, out_rate, fell_rate, down_rate, fled_rate, absent_rate },
  ) => {
    const value = fell_rate ?? out_rate;
    const notes = [
      rate(down_rate ?? value) !== rate(value) && `stays down ${rate(down_rate ?? 0)}`,
      fled_rate && `flees ${rate(fled_rate)}`,
      (absent_rate ?? 0) >= 0.005 && `never comes ${rate(absent_rate ?? 0)}`,
    ];
    return { label, look, value, text: percent(value), note: notes.filter(Boolean).join(", ") };
  };
  const summary = (/** @type {Api["SideResult"]} */ { name, any_fell_rate, any_down_rate, all_down_rate }) =>
    rows.filter((row) => row.side === name).flatMap((row) => row.copies ?? row.id).length > 1 &&
    typeof any_down_rate === "number" &&
    h(
      "li",
      `${name}: someone goes ${down} in ${rate(any_fell_rate ?? any_down_rate)}`,
      rate(any_fell_rate ?? any_down_rate) !== rate(any_down_rate) &&
        ` and stays down in ${rate(any_down_rate)}`,
      `, and all in ${rate(all_down_rate ?? 0)}.`,
    );
  // A result from before fleeing was counted apart has only who was out.
  const title = rows[0].down_rate === undefined ? "Who goes down or yields" : `Who goes ${down}`;
  return h(
    "section.panel.stacked",
    h("div.panel-head", h("h2", title), unfolder),
    bars(`Chance of going ${down}`, rows.map(bar)),
    h("ul.muted.foot", sides.map(summary)),
  );
}

/** @param {Row[]} rows */
function remaining(rows) {
  if (!rows.some(({ left }) => left && left.mean < left.unhurt)) return null;
  return stackedPanel(
    "What they have left",
    bars(
      "What is left at the end",
      rows.flatMap(({ label, look, left }) => (left ? leftBar(label, left, look) : [])),
    ),
    h("p.muted.foot", "The bar is the average. Four fights in five end within the range."),
  );
}

/** @param {string} label @param {Api["Left"]} left @param {Row["look"]} look @returns {import("../charts/bars.js").Bar} */
export function leftBar(label, { unhurt, mean: average, p10, p50, p90 }, look) {
  const share = (/** @type {number} */ points) => Math.max(0, Math.min(1, points / (unhurt || 1)));
  return {
    label,
    look,
    value: share(average),
    text: `${mean(average)} of ${unhurt}`,
    note: p10 === p90 ? undefined : `${p10} to ${p90}, median ${p50}`,
    interval: p10 === p90 ? undefined : [share(p10), share(p90)],
  };
}

/** @param {Row[]} rows */
const isForChips = (rows) => rows.some((row) => typeof row.chips_left === "number");

/** @param {Api["SimulationResult"]} result @param {Row[]} rows @param {import("../core/dom.js").Child} unfolder */
function deeds({ advantage_name: name }, rows, unfolder) {
  /** @type {Record<string, string | false | null | undefined>} */
  const own = {
    Hits: (isForChips(rows) || rows.some((row) => row.advantage_won)) && "Actions won",
    "Advantage won": name && `Won in ${name}`,
  };
  const columns = DEEDS.map(([head, ...rest]) => /** @type {Column} */ ([own[head] || head, ...rest]));
  const moves = rows.flatMap((row) =>
    (row.moves ?? []).map((move) => ({ ...move, label: [move.name, " ", h("small", row.label)] })),
  );
  const table = figures("What each does", "Contestant", columns, rows);
  if (!table) return null;
  return h(
    "section.panel",
    h("div.panel-head", h("h2", "What they do, on average"), unfolder),
    table,
    rows.some((row) => row.copies) && h("p.muted.foot", "A row of copies has the figures of one of them."),
    moves.length > 0 && fold("Move by move", figures("What each move does", "Move", MOVES, moves)),
  );
}

/** A column with nothing in it is left out. @param {string} name @param {string} first @param {Column[]} columns @param {{label: import("../core/dom.js").Child}[]} rows */
function figures(name, first, columns, rows) {
  const used = columns.filter(([, value]) => rows.some(value));
  const cells = (/** @type {(typeof rows)[number]} */ row) =>
    used.map(([, value, shown = mean]) => {
      const figure = value(row);
      return typeof figure === "number" ? shown(figure) : "–";
    });
  return (
    used.length > 0 &&
    dataTable(
      name,
      [first, ...used.map(([head]) => head)],
      rows.map((row) => [row.label, ...cells(row)]),
    )
  );
}
