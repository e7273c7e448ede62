// A batch: its heat map, its ranking, and the match-up that is chosen.

import { bars, rateBar } from "../charts/bars.js";
import { heatMap } from "../charts/heatmap.js";
import { go, keepInAddress } from "../core/address.js";
import { get, getAll, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { NAME_CHARS } from "../core/facts.js";
import { capital, count, percent } from "../core/format.js";
import { plainWords } from "../core/wording.js";
import { asRequest, writtenIn } from "../simulate/written.js";
import { panel, tint, warnings } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { keptPlace } from "../ui/listing.js";
import { fightButtons, runOf, runsOf, verdictBadge, verdictPanel } from "./fights.js";
import { csvButton, isOver, jobScreen } from "./job.js";

/** The cell that the user chose, by the batch's own row and column. @typedef {{cell?: string}} Choice */

const TITLES = { round_robin: "All against all", party: "The party against each", sweep: "A sweep" };
const LEGENDS = { round_robin: "The row wins", party: "The party wins", sweep: "The first side wins" };
const REREAD_MS = 1000;
const REST_PER_READ = 4;
const MOST_DRAWN = 20000;

/** @param {import("../core/address.js").Visit} visit */
export function batchScreen(visit) {
  const { signal } = visit;
  /** @type {import("../core/dom.js").Child} */
  let drawn = null;
  let rereadAt = 0;
  /** @type {Choice} */
  const choice = keptPlace().query;
  // Thousands of match-ups are too many to read at every look at the progress, so slow reads are rare.
  const draw = async (/** @type {Api["Batch"]} */ batch) => {
    if (batch.kind !== "sweep" && batch.matchup_count > MOST_DRAWN) return summary(batch);
    const started = performance.now();
    if (!batch.trials_done || (!isOver(batch) && started < rereadAt)) return drawn;
    /** @type {Api["Matchup"][]} */
    const matchups = await getAll(`/v1/batches/${batch.id}/matchups`, { query: { limit: 2000 }, signal });
    const played = matchups.filter((matchup) => matchup.trials > 0);
    rereadAt = performance.now() + Math.max(REREAD_MS, REST_PER_READ * (performance.now() - started));
    drawn = played.length > 0 && picture(inWords(batch), played, choice, signal);
    return drawn;
  };
  return jobScreen(visit, {
    jobs: "batches",
    noun: "Batch",
    draw,
    actions: (batch) => csvButton("batches", batch),
  });
}

/** For a batch with too many match-ups to draw. @param {Api["Batch"]} batch */
function summary({ kind, result, partial, warnings: told }) {
  const shown = result ?? partial;
  if (!shown) return null;
  return [
    verdictPanel(TITLES[kind], shown.text),
    shown.warning && !told.includes(shown.warning) && warnings([shown.warning]),
    result && ranking(result.ranking, kind),
  ];
}

/** @param {Api["Batch"]} batch @returns {Api["Batch"]} */
function inWords(batch) {
  const worded = (/** @type {Api["Axis"]} */ axis) => ({ ...axis, title: axis.label ?? axis.title });
  return { ...batch, rows: worded(batch.rows), columns: worded(batch.columns) };
}

/**
 * The closest match-up is shown until the user chooses another.
 * @param {Api["Batch"]} batch @param {Api["Matchup"][]} matchups @param {Choice} choice @param {AbortSignal} signal
 */
function picture(batch, matchups, choice, signal) {
  const result = batch.result ?? batch.partial;
  const chosen = h("section.panel", { "aria-live": "polite" });
  const show = (/** @type {Api["Matchup"]} */ matchup) => fill(chosen, matchupView(batch, matchup, signal));
  const tilt = (/** @type {Api["Matchup"]} */ { sides }) => Math.abs(sides[0].win_rate - 0.5);
  show(matchups.reduce((best, each) => (tilt(each) < tilt(best) ? each : best)));
  // Rows that have met different foes cannot be ranked.
  const isRanked = batch.kind !== "sweep" && matchups.length === batch.matchup_count;
  const grid = gridOf(batch, matchups, choice, show);
  const [row, column] = cellIn(choice) ?? [];
  const places = [`${row} ${column}`, batch.kind === "round_robin" && `${column} ${row}`];
  const kept = matchups.find((each) => places.includes(`${each.row} ${each.column}`));
  if (kept) show(kept);
  return [
    result && verdictPanel(TITLES[batch.kind], result.text),
    result?.warning && !batch.warnings.includes(result.warning) && warnings([result.warning]),
    h(
      "div.with-aside.batch",
      panel("Every match-up", heatMap(grid, LEGENDS[batch.of_adventure ? "party" : batch.kind])),
      h("div.stack.wide", chosen, isRanked && result && ranking(result.ranking, batch.kind)),
    ),
  ];
}

/**
 * A finished roster is shown strongest first. A round robin plays each pair once, and shows it from both sides.
 * @param {Api["Batch"]} batch @param {Api["Matchup"][]} matchups @param {Choice} choice
 * @param {(matchup: Api["Matchup"]) => void} show
 * @returns {import("../charts/heatmap.js").Grid}
 */
function gridOf(batch, matchups, choice, show) {
  const isMirrored = batch.kind === "round_robin";
  const ranked = batch.result?.ranking.map((standing) => standing.row) ?? [];
  const rows = ranked.length === batch.rows.labels.length ? ranked : [...batch.rows.labels.keys()];
  const columns = isMirrored ? rows : [...batch.columns.labels.keys()];
  const cell = cellIn(choice);
  const byPlace = new Map(matchups.map((matchup) => [`${matchup.row} ${matchup.column}`, matchup]));
  const find = (/** @type {number} */ down, /** @type {number} */ along) => {
    const [row, column] = [rows[down], columns[along]];
    const side = isMirrored && row > column ? 1 : 0;
    return { matchup: byPlace.get(side ? `${column} ${row}` : `${row} ${column}`), side };
  };
  return {
    rows: { ...batch.rows, labels: rows.map((row) => batch.rows.labels[row]) },
    columns: { ...batch.columns, labels: columns.map((column) => batch.columns.labels[column]) },
    nameOf: (down, along) => cellName(batch, rows[down], columns[along]),
    rateAt(down, along) {
      const { matchup, side } = find(down, along);
      return matchup?.sides[side].win_rate;
    },
    choose(down, along) {
      const { matchup } = find(down, along);
      if (!matchup) return;
      choice.cell = `${rows[down]}-${columns[along]}`;
      keepInAddress(choice);
      show(matchup);
    },
    chosen: cell && [rows.indexOf(cell[0]), columns.indexOf(cell[1])],
  };
}

/** @param {Choice} choice */
const cellIn = ({ cell }) => cell?.split("-").map(Number);

/** @param {Api["Batch"]} batch @param {number} row @param {number} column */
function cellName({ kind, rows, columns }, row, column) {
  const [down, along] = [rows.labels[row], columns.labels[column]];
  if (kind === "round_robin") return `${down} against ${along}`;
  if (kind === "party") return `The party against ${along} × ${down}`;
  return capital(`${rows.title} at ${down}${columns.title ? `, ${columns.title} at ${along}` : ""}`);
}

/** @param {Api["Batch"]} batch @param {Api["Matchup"]} matchup @param {AbortSignal} signal */
function matchupView(batch, matchup, signal) {
  const name = cellName(batch, matchup.row, matchup.column);
  const source = `batches/${batch.id}/matchups/${matchup.index}`;
  const { notable } = matchup;
  const request = async () => {
    const { seed, trials, ...holder } = await get(`/v1/${source}`);
    return { name: [...name].slice(0, NAME_CHARS).join(""), ...asRequest(writtenIn(holder)), seed, trials };
  };
  const simulate = async () => {
    const body = await request();
    go(`/${runsOf(body)}/${(await post(`/v1/${runsOf(body)}`, body)).id}`);
  };
  // Only a run of an adventure can open its trials.
  const find = async () => (batch.of_adventure ? runOf(await request(), signal)() : { source, notable });
  return [
    h("div.panel-head", h("h2", name), verdictBadge(matchup.verdict)),
    bars(
      "Win rates",
      matchup.sides.map((side, index) => rateBar(side.name, side, tint(index))),
    ),
    h("p.muted", plainWords(matchup.verdict.text)),
    h(
      "div.actions",
      fightButtons(find, notable.upset !== null, batch.of_adventure, "contest"),
      button("Full result", simulate, { icon: "chart" }),
    ),
  ];
}

/** @param {Api["Standing"][]} standings @param {Api["Batch"]["kind"]} kind */
function ranking(standings, kind) {
  const rows = standings.map(({ rank, name, win_rate, party_beats, ahead, matchups, interval, noise }) => ({
    label: [`${rank}. ${name}`, noise && h("small", "may be level with the next")],
    interval: interval ?? undefined,
    value: win_rate,
    text: percent(win_rate),
    note:
      party_beats === null ? `ahead in ${ahead} of ${matchups}` : `the party beats ${party_beats || "none"}`,
    look: tint(0),
  }));
  const props = { tabindex: 0, role: "group", "aria-label": `Ranking of ${count(rows.length, "row")}` };
  const over = kind === "party" ? "the party, over all the numbers tried" : "all the others";
  return panel(
    "Ranking",
    h("div.scroller.tall", props, bars("Mean win rates", rows)),
    h("p.muted.foot", `Each is the row's mean win rate against ${over}.`),
  );
}
