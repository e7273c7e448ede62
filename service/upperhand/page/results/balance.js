// A balance: how the fight goes at each value of one number, and the value nearest the target.

import { bars } from "../charts/bars.js";
import { lineChart } from "../charts/lines.js";
import { go } from "../core/address.js";
import { post } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, minus, percent, range } from "../core/format.js";
import { plainWords } from "../core/wording.js";
import { adopt, saveAsked, sentWith, storedDraft } from "../simulate/draft.js";
import { asRequest, copiesNote, withEdits, writtenIn } from "../simulate/written.js";
import { dataTable, fold, panel, tint } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { studyButtons, verdictBadge, verdictPanel } from "./fights.js";
import { csvButton, jobScreen } from "./job.js";

/** @typedef {Api["Balance"]} Balance */
/** @typedef {Api["BalanceResult"]} Result */

const MEASURES = {
  win_rate: "Win rate",
  any_fell_rate: "Chance that someone goes down",
  any_down_rate: "Chance that someone stays down",
  any_died_rate: "Chance that a hero dies",
  rounds: "Rounds",
  peril: "Peril",
};

/** @param {import("../core/address.js").Visit} visit */
export function balanceScreen(visit) {
  const draw = (/** @type {Balance} */ balance) =>
    balance.result && picture(balance, balance.result, visit.signal);
  const actions = (/** @type {Balance} */ balance) => balance.result && csvButton("balances", balance);
  return jobScreen(visit, { jobs: "balances", noun: "Balance", draw, actions });
}

/** What was aimed at, and how to write it. @param {Balance} balance */
function measureOf({ measure, side, for_chips }) {
  const isBroke = for_chips && (measure === "any_fell_rate" || measure === "any_down_rate");
  const name = isBroke ? "Chance that someone goes broke" : MEASURES[measure ?? "win_rate"];
  const isRate = measure !== "rounds";
  return {
    name,
    isRate,
    title: isRate ? `${name}${name === MEASURES.win_rate ? " of" : ":"} ${side}` : "Rounds, on average",
    at: (/** @type {Api["CurvePoint"]} */ point) => ({
      x: point.value,
      y: point.measured ?? point.win_rate,
      interval: point.measured_interval ?? point.interval,
    }),
    shown: isRate ? percent : (/** @type {number} */ rounds, digits = 1) => rounds.toFixed(digits),
    between: isRate
      ? range
      : (/** @type {number[]} */ ends) => ends.map((end) => end.toFixed(1)).join(" to "),
  };
}

/** @param {Balance} balance @param {Result} result @param {AbortSignal} signal */
function picture(balance, result, signal) {
  const { confirmed, confirmation_seed: seed, sharp } = result;
  const measure = measureOf(balance);
  const knob = capital(balance.label ?? balance.knob);
  const answer = `${knob} at ${minus(result.value)}`;
  const rows = [confirmed, ...result.neighbours]
    .map(measure.at)
    .sort((a, b) => a.x - b.x)
    .map(({ x, y, interval }) => ({
      label: `At ${minus(x)}`,
      value: y,
      text: measure.shown(y),
      note: measure.between(interval),
      interval,
      look: x === result.value ? tint(0) : undefined,
    }));
  const numbers = result.curve
    .map(measure.at)
    .map(({ x, y, interval }) => [x, measure.shown(y), measure.between(interval)]);
  const use = () => {
    // A value that was found against sharp play holds only with it.
    const setup = sharp?.edits
      ? withEdits(writtenOf(result), sharp.edits)
      : sharp
        ? writtenIn(sharp)
        : writtenOf(result);
    const copies = copiesNote(sentWith(balance.id) ?? setup, setup);
    return adopt(
      balance.id,
      setup,
      `${answer}: it is in the set-up${sharp ? ", with the sharp tactics that it needs" : ""}. ${copies}`,
    );
  };
  const top = measure.isRate ? 1 : Math.max(...rows.map((row) => row.interval[1]));
  return [
    verdictPanel(
      result.reached ? answer : `${answer} is nearest`,
      result.text,
      widerButton(balance, result),
      studyButtons(writtenIn(sharp ?? result), { seed, trials: confirmed.trials }, signal),
    ),
    h(
      "div.with-aside.batch",
      panel(
        measure.title,
        curve(balance, result),
        h("p.muted.axis-title", knob),
        fold(
          "As a table",
          dataTable(`${measure.name} by value`, [knob, measure.name, "95 % interval"], numbers),
        ),
      ),
      h(
        "section.panel",
        h("div.panel-head", h("h2", "Confirmed on fresh dice"), verdictBadge(result.verdict)),
        bars("The answer and its neighbours", rows, 0, top),
        sharp &&
          h(
            "p",
            `These are with sharp tactics for ${balance.side}. As written, the answer gives ${measure.shown(measure.at(sharp.as_written).y)}.`,
          ),
        h("p.muted", plainWords(result.verdict.text)),
        h("div.actions", button("Use this value", use, { icon: "edit" })),
      ),
    ),
  ];
}

/** As it was sent, so stored characters and a stored world are still themselves. @param {Result} result */
const writtenOf = (result) => writtenIn(result.written ?? result);

/** @param {Balance} balance @param {Result} result */
function widerButton(balance, result) {
  const { id, name, knob, side, tolerance, measure, sharp, trials, seed } = balance;
  const target = balance.grade ?? balance.target;
  const values = result.try_values;
  if (!values?.length) return null;
  const search = async () => {
    const request = { name, knob, side, target, tolerance, measure, sharp, trials, seed, values };
    const next = await post("/v1/balances", { ...request, ...asRequest(writtenOf(result)) });
    const draft = storedDraft();
    if (draft?.asked === id) saveAsked(draft, next.id);
    go(`/balances/${next.id}`);
  };
  return button(`Search ${minus(Math.min(...values))} to ${minus(Math.max(...values))}`, search, {
    icon: "next",
  });
}

/** @param {Balance} balance @param {Result} result */
function curve(balance, result) {
  const { at, shown, isRate, title } = measureOf(balance);
  const points = result.curve.map(at).sort((a, b) => a.x - b.x);
  const top = isRate ? 1 : 4 * Math.ceil(Math.max(balance.target, ...points.map(({ y }) => y)) / 3.8);
  const { element, plot, place } = lineChart({
    label: `${title}, at each value of ${balance.label ?? balance.knob}`,
    from: points[0].x,
    to: points[points.length - 1].x,
    series: [{ points, look: tint(0) }],
    scale: { top, shown: (y) => shown(y, 0) },
  });
  const wanted = balance.grade ?? (isRate ? percent(balance.target, 0) : balance.target);
  plot.append(
    h("span.goal", { style: { bottom: `${(100 * balance.target) / top}%` } }, h("span", `Wanted: ${wanted}`)),
    ...points.map(({ x, y }) =>
      h("span.dot", place(x, y), tint(0), {
        title: `${x}: ${shown(y)}`,
        class: x === result.value && "chosen",
      }),
    ),
  );
  return element;
}
