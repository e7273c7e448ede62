// From a result to one of its fights, in one click.

import { go } from "../core/address.js";
import { get, post, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { badge } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { toast } from "../ui/toast.js";
import { isOver } from "./job.js";

/** @type {Record<Api["Verdict"]["difficulty"], "good" | "warn" | "bad" | undefined>} */
const TONES = {
  trivial: "good",
  easy: "good",
  medium: undefined,
  hard: "warn",
  deadly: "bad",
  hopeless: "bad",
  stalemate: "warn",
};
const WAIT_SECONDS = 5;

/** @param {Api["Verdict"]} verdict */
export const difficultyBadge = ({ difficulty }) => badge(capital(difficulty), TONES[difficulty]);

/**
 * The answer in words, first on every result.
 * @param {string} title @param {string} text @param {import("../core/dom.js").Child[]} actions
 */
export function verdictPanel(title, text, ...actions) {
  return h("section.verdict", h("div", h("h2", title), h("p", text)), h("div.actions", actions));
}

/** @typedef {{source: string, notable: Api["Notable"] | undefined}} Fights */

/** @param {() => Fights | Promise<Fights>} find @param {boolean} [mayBeUpset] */
export function fightButtons(find, mayBeUpset = true) {
  const watch = async (/** @type {keyof Api["Notable"]} */ which) => {
    const { source, notable } = await find();
    const trial = notable?.[which] ?? null;
    if (trial === null) toast("There was no upset: only one side ever won.");
    else go(`/replay/${source}/trials/${trial}`);
  };
  return [
    button("Watch a typical fight", () => watch("typical"), { icon: "play", kind: "primary" }),
    mayBeUpset && button("Watch an upset", () => watch("upset"), { icon: "bolt" }),
  ];
}

/**
 * A balance or a weighing keeps no fights. Its set-up and seed make a simulation of the same trials, which does.
 * @param {object} request @param {AbortSignal} signal
 */
export function simulationOf(request, signal) {
  /** @type {Api["Simulation"] | undefined} */
  let simulation;
  return async () => {
    /** @type {Api["Simulation"]} */
    let latest = (simulation ??= await post("/v1/simulations", request));
    while (!isOver(latest)) {
      latest = await get(`/v1/simulations/${latest.id}`, { query: { wait: WAIT_SECONDS }, signal });
      if (latest.status === "queued") toast("Waiting for a worker…");
    }
    if (latest.status !== "done")
      throw new Problem({ detail: latest.error ?? "The simulation was cancelled." });
    return { source: `simulations/${latest.id}`, notable: latest.result?.notable };
  };
}
