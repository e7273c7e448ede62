// A balance: the win rate at each value of one number, and the value nearest the target.

import { bars, rateBar } from "../charts/bars.js";
import { lineChart } from "../charts/lines.js";
import { h } from "../core/dom.js";
import { minus, percent, range } from "../core/format.js";
import { replaceDraft } from "../simulate/draft.js";
import { dataTable, fold, panel, tint } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { difficultyBadge, fightButtons, simulationOf, verdictPanel } from "./fights.js";
import { csvButton, jobScreen } from "./job.js";

/** @param {import("../core/address.js").Visit} visit */
export function balanceScreen(visit) {
  const draw = (/** @type {Api["Balance"]} */ balance) =>
    balance.result && picture(balance, balance.result, visit.signal);
  const actions = (/** @type {Api["Balance"]} */ balance) => balance.result && csvButton("balances", balance);
  return jobScreen(visit, { jobs: "balances", noun: "Balance", draw, actions });
}

/** @param {Api["Balance"]} balance @param {Api["BalanceResult"]} result @param {AbortSignal} signal */
function picture(balance, result, signal) {
  const { contest, confirmed, confirmation_seed: seed } = result;
  const answer = `${balance.knob} at ${minus(result.value)}`;
  const simulation = simulationOf({ contest, seed, trials: confirmed.trials }, signal);
  const rows = [confirmed, ...result.neighbours]
    .sort((a, b) => a.value - b.value)
    .map((point) => rateBar(`At ${minus(point.value)}`, point, point === confirmed ? tint(0) : undefined));
  const adopt = () => replaceDraft({ setup: contest }, `Opened the set-up with ${answer}.`);
  const numbers = result.curve.map((point) => [point.value, percent(point.win_rate), range(point.interval)]);
  return [
    verdictPanel(result.reached ? answer : `Nearest: ${answer}`, result.text, fightButtons(simulation)),
    h(
      "div.with-aside.batch",
      panel(
        `Win rate of ${balance.side}`,
        curve(balance, result),
        h("p.muted.axis-title", balance.knob),
        fold(
          "As a table",
          dataTable("Win rate by value", [balance.knob, "Win rate", "95 % interval"], numbers),
        ),
      ),
      h(
        "section.panel",
        h("div.panel-head", h("h2", "Confirmed on fresh dice"), difficultyBadge(result.verdict)),
        bars("The answer and its neighbours", rows),
        h("p.muted", result.verdict.text),
        h("div.actions", button("Use this value", adopt, { icon: "edit" })),
      ),
    ),
  ];
}

/** @param {Api["Balance"]} balance @param {Api["BalanceResult"]} result */
function curve({ knob, side, target }, result) {
  const points = result.curve
    .map(({ value, win_rate, interval }) => ({ x: value, y: win_rate, interval }))
    .sort((a, b) => a.x - b.x);
  const { element, plot, place } = lineChart({
    label: `The win rate of ${side} at each value of ${knob}`,
    from: points[0].x,
    to: points[points.length - 1].x,
    series: [{ points, look: tint(0) }],
  });
  plot.append(
    h("span.goal", { style: { bottom: `${100 * target}%` } }, h("span", `Wanted: ${percent(target, 0)}`)),
    ...points.map(({ x, y }) =>
      h("span.dot", place(x, y), tint(0), {
        title: `${x}: ${percent(y)}`,
        class: x === result.value && "chosen",
      }),
    ),
  );
  return element;
}
