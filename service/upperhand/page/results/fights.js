// The verdict of a result, and the way from it to one of its fights in one click.

import { go } from "../core/address.js";
import { get, post, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { plainWords } from "../core/wording.js";
import { asRequest, isAdventure } from "../simulate/written.js";
import { badge } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { toast } from "../ui/toast.js";
import { isOver, progressWords } from "./job.js";

/** @typedef {import("../core/dom.js").Child} Child */

/** @type {Record<string, "good" | "warn" | "bad">} */
const TONES = {
  trivial: "good",
  easy: "good",
  hard: "warn",
  stalemate: "warn",
  deadly: "bad",
  hopeless: "bad",
};
const WAIT_SECONDS = 3;

/** A stored result may have no headline. @param {Api["Verdict"]} verdict */
const headlineOf = (verdict) => capital(verdict.headline ?? verdict.difficulty);

/** @param {Api["Verdict"]} verdict */
export const verdictBadge = (verdict) => badge(headlineOf(verdict), TONES[headlineOf(verdict).toLowerCase()]);

/** The answer in words, first on every result. @param {string} title @param {string} text @param {Child[]} actions */
export function verdictPanel(title, text, ...actions) {
  return h("section.verdict", h("div", h("h2", title), h("p", plainWords(text))), h("div.actions", actions));
}

/** A verdict opens with its title. @param {Api["Verdict"]} verdict @param {Child[]} actions */
export function verdictOf(verdict, ...actions) {
  const { text, side } = verdict;
  const headline = headlineOf(verdict);
  const title = [`${headline} for ${side}`, headline].find((start) => text.startsWith(`${start}: `));
  return verdictPanel(title ?? headline, title ? capital(text.slice(title.length + 2)) : text, actions);
}

/** An adventure's trial is a list of scenes, each with a replay of its own. @param {string} source @param {number} trial */
export const trialPath = (source, trial) =>
  `${source.startsWith("adventures/") ? "" : "/replay"}/${source}/trials/${trial}`;

/** @typedef {{source: string, notable: Api["Notable"] | undefined}} Fights */

/** @param {() => Fights | Promise<Fights>} find @param {boolean} [mayBeUpset] @param {boolean} [ofAdventure] @param {string} [noun] */
export function fightButtons(find, mayBeUpset = true, ofAdventure = false, noun = "fight") {
  const watch = async (/** @type {keyof Api["Notable"]} */ which) => {
    const { source, notable } = await find();
    const trial = notable?.[which] ?? null;
    if (trial === null) toast("There was no upset: only one side ever won.");
    else go(trialPath(source, trial));
  };
  const typical = `Watch a typical ${ofAdventure ? "day" : noun}`;
  return [
    button(typical, () => watch("typical"), { icon: "play", kind: "primary" }),
    mayBeUpset && button("Watch an upset", () => watch("upset"), { icon: "bolt" }),
  ];
}

/** The collection that plays a request's set-up, or its adventure. @param {{adventure?: object | null}} request */
export const runsOf = (request) => (request.adventure ? "adventures" : "simulations");

/**
 * A study keeps no fights. Its set-up and seed make a run of the same trials, which does.
 * @param {{adventure?: object | null}} request @param {AbortSignal} signal
 */
export function runOf(request, signal) {
  const jobs = runsOf(request);
  /** @type {Api["Simulation"] | undefined} */
  let run;
  return async () => {
    /** @type {Api["Simulation"]} */
    let latest = (run ??= await post(`/v1/${jobs}`, request));
    while (!isOver(latest)) {
      latest = await get(`/v1/${jobs}/${latest.id}`, { query: { wait: WAIT_SECONDS }, signal });
      if (!isOver(latest)) toast(await progressWords(latest));
    }
    if (latest.status !== "done")
      throw new Problem({ detail: latest.error ?? "The simulation was cancelled." });
    return { source: `${jobs}/${latest.id}`, notable: latest.result?.notable };
  };
}

/** The buttons that watch a study's fights. @param {import("../simulate/written.js").Written} written @param {{seed: number, trials: number}} dice @param {AbortSignal} signal */
export function studyButtons(written, dice, signal) {
  return fightButtons(
    runOf({ ...asRequest(written), ...dice }, signal),
    true,
    isAdventure(written),
    "contest",
  );
}
