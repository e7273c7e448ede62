// A simulation's result: who wins, how long it takes, and how each contestant fares.

import { bars, rateBar } from "../charts/bars.js";
import { histogram } from "../charts/histogram.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, percent } from "../core/format.js";
import { openSetup, sentWith, storedDraft } from "../simulate/draft.js";
import { copiesNote, editable } from "../simulate/written.js";
import { panel, tint } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { contestantPanels } from "./contestants.js";
import { d20Panels } from "./d20.js";
import { fightButtons, trialPath, verdictOf } from "./fights.js";
import { csvButton, isOver, jobScreen } from "./job.js";
import { tableTime } from "./table-time.js";

/** @param {import("../core/address.js").Visit} visit */
export function simulationScreen(visit) {
  const view = {};
  const draw = (/** @type {Api["Simulation"]} */ simulation) => {
    const result = simulation.result ?? simulation.partial;
    if (!result) return null;
    const { verdict, notable } = result;
    const isFight = !result.contestants.some(
      (each) => each.advantage_won || typeof each.chips_left === "number",
    );
    const noun = isFight ? "fight" : "contest";
    const source = isOver(simulation) ? `simulations/${simulation.id}` : null;
    return [
      verdictOf(
        verdict,
        source && fightButtons(() => ({ source, notable }), notable.upset !== null, false, noun),
      ),
      h(
        "div.halves",
        panel(
          "Who wins",
          winRates(result),
          h("p.muted.foot", "Each range is the 95 % interval of the true rate."),
        ),
        lengthPanel(result, source),
      ),
      d20Panels(result),
      contestantPanels(result, view),
    ];
  };
  return jobScreen(visit, { jobs: "simulations", noun: "Simulation", draw, actions });
}

/** @param {Api["Simulation"]} simulation */
function actions(simulation) {
  const { id, trials_done, result } = simulation;
  const open = async () => {
    const sent = sentWith(id);
    if (sent) return openSetup(sent, "Opened the set-up.");
    const { events } = await get(`/v1/simulations/${id}/trials/0`, { query: { limit: 1, state: "false" } });
    /** @type {Api["ResolvedSetup"]} */
    const logged = events[0].setup;
    const setup = editable(logged);
    return openSetup(setup, `Opened the set-up. ${copiesNote(logged, setup)}`);
  };
  return [
    trials_done > 0 && storedDraft()?.asked !== id && button("Open in the builder", open, { icon: "edit" }),
    result && csvButton("simulations", simulation),
  ];
}

/** @param {Api["SimulationResult"] | Api["AdventureResult"]} result @param {string | null} source of its trials, once they can be watched */
export function lengthPanel({ rounds, verdict, notable, table_time: time }, source) {
  const trial = (/** @type {string} */ label, /** @type {number} */ number) =>
    h("a", { href: `#${trialPath(source ?? "", number)}` }, label);
  return panel(
    "How long it lasts",
    histogram(rounds, verdict.usual_rounds),
    time && tableTime(time, source !== null),
    h(
      "p.muted.foot",
      `Rounds: ${rounds.mean.toFixed(1)} on average. `,
      source && [
        "Watch ",
        trial("the shortest", notable.shortest),
        " or ",
        trial("the longest", notable.longest),
        ".",
      ],
    ),
  );
}

/** @param {Api["SimulationResult"]} result */
function winRates({ sides, draws }) {
  const drawRate = draws / sides.reduce((sum, side) => sum + side.wins, draws);
  const rows = sides.map((side, index) => rateBar(side.name, side, tint(index)));
  if (draws)
    rows.push({ label: "Draw", value: drawRate, text: percent(drawRate), note: count(draws, "trial") });
  const chart = bars("Win rates", rows);
  chart.classList.add("large");
  return chart;
}
