// An adventure's result: the day scene by scene, with who is left and where it branches.

import { bars, rateBar } from "../charts/bars.js";
import { go } from "../core/address.js";
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, percent } from "../core/format.js";
import { openSetup, sentWith, storedDraft } from "../simulate/draft.js";
import { startSceneOfRun } from "../simulate/start.js";
import { badge, fold, panel, tint } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { toast } from "../ui/toast.js";
import { contestantPanels } from "./contestants.js";
import { fightButtons, trialPath, verdictOf } from "./fights.js";
import { heroMeters } from "./heroes.js";
import { csvButton, isOver, jobScreen } from "./job.js";
import { lengthPanel } from "./simulation.js";

/** @typedef {Api["AdventureRun"]} Run */
/** @typedef {Api["SceneResult"]} Scene */

const rate = (/** @type {number} */ share) => percent(share, 0);

/** @param {import("../core/address.js").Visit} visit */
export function adventureScreen(visit) {
  const view = {};
  const draw = (/** @type {Run} */ run) => {
    const result = run.result ?? run.partial;
    if (!result) return null;
    const { verdict, notable } = result;
    const source = isOver(run) ? `adventures/${run.id}` : null;
    const day = result.scenes.map((scene) => sceneItem(run, result, scene, view, visit.signal));
    return [
      verdictOf(verdict, source && fightButtons(() => ({ source, notable }), notable.upset !== null, true)),
      h("div.halves", endings(result), lengthPanel(result, source)),
      panel(
        "The day, scene by scene",
        h(
          "p.muted",
          "The band is as wide as the share of days that get there. Heroes are shown as they enter, on average, with their daily uses left.",
        ),
        h("ol.day", day, lastItem(result)),
      ),
    ];
  };
  const actions = (/** @type {Run} */ run) => {
    const open = async () => {
      const sent = sentWith(run.id);
      if (sent) return openSetup(sent, "Opened the adventure.");
      const copy = await get(`/v1/adventures/${run.id}/adventure`);
      return openSetup(copy, "Opened a copy of the adventure. Everyone in it is a typed sheet.");
    };
    return [
      storedDraft()?.asked !== run.id && button("Open in the builder", open, { icon: "edit" }),
      run.result && csvButton("adventures", run),
    ];
  };
  return jobScreen(visit, { jobs: "adventures", noun: "Adventure", draw, actions });
}

/** @param {Api["AdventureResult"]} result */
function endings(result) {
  const defeats = result.scenes
    .filter((scene) => scene.defeat_rate > 0)
    .map(({ name, defeat_rate: value }) => ({
      label: `Defeat at ${name}`,
      value,
      text: percent(value),
      look: tint(1),
    }));
  const chart = bars("Endings", [rateBar("Victory", result, tint(0)), ...defeats]);
  chart.classList.toggle("large", defeats.length < 4);
  return panel("How it ends", chart);
}

/** @param {Run} run @param {Api["AdventureResult"]} result @param {Scene} scene @param {{copies?: boolean}} view
 * @param {AbortSignal} signal */
function sceneItem(run, { verdict, scenes }, scene, view, signal) {
  const { name, kind, reached_rate, fight, drain } = scene;
  const start = () => startSceneOfRun(run.id, name);
  const facts = [
    scene.reached ? `Reached in ${rate(reached_rate)}` : "Never reached",
    kind === "contest" &&
      drain &&
      drain >= 0.005 &&
      `takes ${rate(drain)} of their full health and ${scene.slots_spent === undefined ? "daily uses" : "spell slots"}`,
    ...tollOf(scene),
    scene.victory_rate > 0 && `${percent(scene.victory_rate)} of all days end here in victory`,
    scene.defeat_rate > 0 && `${percent(scene.defeat_rate)} of all days end here in defeat`,
  ];
  return h(
    "li",
    { style: { "--reached": reached_rate }, "aria-label": name },
    h(
      "div.scene-head",
      h("h3", name),
      kind === "rest" && badge("A rest", "good"),
      verdict.deadliest_scene === name && badge("Kills most", "bad"),
      verdict.draining_scene === name && badge("Drains most on the way", "warn"),
      h("small", facts.filter(Boolean).join(", ")),
    ),
    heroMeters(scene.heroes.map((hero) => meterOf(hero, "enters", fallOf(hero)))),
    h(
      "div.actions",
      branches(scene, scenes),
      kind === "contest" &&
        isOver(run) && [
          button("Start at the table", start, {
            icon: "die",
            kind: "quiet",
            name: `Start at the table: ${name}`,
          }),
          scene.defeat_rate > 0 &&
            button("Watch a defeat", () => watchDefeat(run.id, name, signal), {
              icon: "play",
              kind: "quiet",
              name: `Watch a defeat at ${name}`,
            }),
        ],
    ),
    fight && fold(`Everyone at ${name}`, contestantPanels(fight, view)),
  );
}

/** Where play goes from a scene, and how often. A way that skips scenes says so. @param {Scene} scene @param {Scene[]} scenes */
function branches({ index, kind, win_rate, if_won, if_lost }, scenes) {
  if (win_rate === null) return null;
  const way = (/** @type {string} */ next) => {
    const to = scenes.findIndex((scene) => scene.name === next);
    const skipped = scenes.slice(index + 1, Math.max(to, 0)).map((scene) => scene.name);
    return [h("strong", to < 0 ? capital(next) : next), skipped.length > 0 && `, past ${skipped.join(", ")}`];
  };
  if (kind === "rest")
    return if_won !== scenes[index + 1]?.name && h("ul.branches", h("li", "Then → ", way(if_won)));
  return h(
    "ul.branches",
    h("li", tint(0), `Won in ${rate(win_rate)} → `, way(if_won)),
    win_rate < 1 && h("li", tint(1), `Lost in ${rate(1 - win_rate)} → `, way(if_lost)),
  );
}

/** @param {Api["AdventureResult"]} result */
function lastItem(result) {
  const { heroes, win_rate } = result;
  const facts = [`Victory in ${rate(win_rate)}`, ...tollOf(result)].filter(Boolean).join(", ");
  return h(
    "li.last",
    { style: { "--reached": win_rate }, "aria-label": "The end of the day" },
    h(
      "div.scene-head",
      h("h3", "The end of the day"),
      h("small", `${facts}. The heroes after every day, won or lost`),
    ),
    heroMeters(heroes.map((hero) => meterOf(hero, "ends", ""))),
  );
}

/** What a d20 scene, or the whole day, costs. @param {Scene | Api["AdventureResult"]} part */
function tollOf({ any_died_rate, slots_spent, hit_dice_spent }) {
  return [
    any_died_rate && `a hero dies in ${percent(any_died_rate)}`,
    slots_spent && `${slots_spent.toFixed(1)} slots spent`,
    hit_dice_spent && `${hit_dice_spent.toFixed(1)} hit dice spent`,
  ];
}

/** The rate counts those who came in down. @param {Api["SceneHero"]} hero */
function fallOf({ fell_rate, standing_rate }) {
  if (!fell_rate || !standing_rate) return "";
  return `${standing_rate < 1 ? "is or goes down" : "falls"} here in ${rate(fell_rate)}`;
}

/** @param {Api["HeroResult"]} hero @param {"enters" | "ends"} moment @param {string} note @returns {import("./heroes.js").Meter} */
function meterOf({ label, left, uses, standing_rate, dead_rate }, moment, note) {
  const down = 1 - standing_rate - (dead_rate ?? 0);
  return {
    label,
    left: left.mean,
    unhurt: left.unhurt,
    range: [left.p10, left.p90],
    uses,
    notes: [
      down > 1e-12 ? `${moment} down in ${rate(down)}` : "",
      dead_rate ? `${moment} dead in ${rate(dead_rate)}` : "",
      note,
    ],
  };
}

/** @param {string} id @param {string} ended_in @param {AbortSignal} signal */
async function watchDefeat(id, ended_in, signal) {
  // A page looks through only so many trials, so a rare defeat may take several.
  let after = null;
  do {
    const query = { ended_in, ending: "defeat", limit: 1, after };
    /** @type {{items: Api["AdventureMatch"][], next: string | null}} */
    const { items, next } = await get(`/v1/adventures/${id}/trials`, { query, signal });
    if (items.length) return go(trialPath(`adventures/${id}`, items[0].trial));
    after = next;
  } while (after !== null);
  toast("No such day was found.");
}
