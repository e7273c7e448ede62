// Simulating the selected tokens, for the GMs' eyes.

import { Refusal, notify, request } from "./api.js";
import { element } from "./dom.js";
import { MODULE } from "./settings.js";
import { setupOfSelection } from "./sheets.js";

const WAIT_SECONDS = 25;
const MOST_WAITS = 12;

export async function simulate() {
  let simulation = await request("simulations", { body: { contest: setupOfSelection() } });
  simulation.warnings.forEach((warning) => notify("warn", warning));
  for (let waits = 0; waits < MOST_WAITS && ["queued", "running"].includes(simulation.status); waits++) {
    simulation = await request(`simulations/${simulation.id}?wait=${WAIT_SECONDS}`);
  }
  const { id, status, error, result, trials_done: trials } = simulation;
  if (!result) throw new Refusal(error ?? `Simulation ${id} has no result: it is ${status}.`);
  await ChatMessage.create({
    content: "<p>A simulation is done.</p>",
    speaker: { alias: "Upperhand" },
    whisper: game.users.filter((user) => user.isGM).map((user) => user.id),
    flags: { [MODULE]: { odds: { trials, sides: result.sides, verdict: result.verdict.text } } },
  });
}

export function oddsCard({ trials, sides, verdict }) {
  const percent = (rate) => `${(100 * rate).toFixed(1)} %`;
  const row = (tag, ...cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element(
    "div",
    { className: "upperhand-odds" },
    element(
      "table",
      {},
      element("caption", {}, `${trials.toLocaleString()} trials`),
      row("th", "Side", "Wins", "Loses someone"),
      ...sides.map((side) => row("td", side.name, percent(side.win_rate), percent(side.any_out_rate))),
    ),
    element("p", {}, verdict),
  );
}
