// What every result's screen shares: it follows a job, with progress and a way to cancel.

import { reload } from "../core/address.js";
import { get, getFile, pause, post, Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, messageOf, percent, reason, when } from "../core/format.js";
import { COMPILING, isCompiling } from "../core/questions.js";
import { storedDraft } from "../simulate/draft.js";
import { emptyState, errorState, notice, pageHead, takenAsMeant, warnings } from "../ui/blocks.js";
import { button, linkButton } from "../ui/buttons.js";
import { saveFile } from "../ui/files.js";
import { report } from "../ui/toast.js";
import { steadily } from "./steady.js";

/** @typedef {Api["Simulation"] | Api["Batch"] | Api["Balance"] | Api["Weighing"] | Api["Coaching"] | Api["Proposal"] | Api["AdventureRun"]} Job */
/** @typedef {import("../core/dom.js").Child} Child */

const LOOK_EVERY_SECONDS = 0.4;
const RETRY_MS = 2000;

/** @param {Job} job */
export const isOver = (job) => job.status !== "queued" && job.status !== "running";

/** @param {Job} job */
const progressOf = (job) => ("progress" in job ? job.progress : job.trials_done / job.trials);

/** How far a job is, or what it waits for. `before` is how many trials were done at the last look. @param {Job} job */
export async function progressWords(job, before = 0) {
  if (job.trials_done === before && (await isCompiling())) return COMPILING;
  if (job.trials_done) return `${count(job.trials_done, "trial")} · ${percent(progressOf(job), 0)}`;
  return job.status === "queued" ? "Waiting for a worker…" : "Starting…";
}

/**
 * `draw` is called at every look, and gives nothing while there is nothing to show.
 * @template {Job} Kind
 * @param {import("../core/address.js").Visit} visit
 * @param {{jobs: string, noun: string, draw: (job: Kind) => Child | Promise<Child>, actions: (job: Kind) => Child}} options
 */
export async function jobScreen({ params: [id], signal }, { jobs, noun, draw, actions }) {
  const path = `/v1/${jobs}/${id}`;
  /** @type {Kind} */
  let job = await get(path, { signal });
  const [facts, tools, notes, body] = [h("span"), h("div.actions"), h("div.stack"), h("div.stack.wide")];
  const trouble = h("div", { role: "alert" });
  const meter = h("progress", { max: 1, "aria-label": "Progress" });
  const said = h("span");
  const running = h(
    "div.panel.running",
    said,
    meter,
    button("Cancel", () => post(`${path}/cancel`)),
  );
  const replace = steadily(body, signal);
  const ending = h("p.unseen", { role: "status" });
  let done = 0;

  const show = async () => {
    const trials = count(job.trials_done, "trial");
    meter.value = progressOf(job);
    if (!isOver(job)) fill(said, await progressWords(job, done));
    done = job.trials_done;
    const content = await draw(job);
    const isCut = job.status === "cancelled" && content;
    running.hidden = isOver(job);
    fill(facts, [isOver(job) && trials, `seed ${job.seed}`, when(job.created)].filter(Boolean).join(" · "));
    fill(
      notes,
      job.error && notice(reason({ detail: job.error }), "bad"),
      isCut && notice("Cancelled. These are the estimates so far."),
      warnings(job.warnings),
      takenAsMeant(job.choices),
    );
    await replace(
      content ||
        (isOver(job) && emptyState("chart", "No result", "It stopped before it had anything to show.")),
    );
    if (!isOver(job)) return;
    fill(tools, actions(job));
    fill(ending, `${noun}: ${job.status}.`);
  };
  const follow = async () => {
    while (!isOver(job)) {
      try {
        job = await get(path, { query: { wait: LOOK_EVERY_SECONDS }, signal });
        fill(trouble);
        await show();
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        if (!error.isPassing || isOver(job)) {
          running.hidden = true;
          return fill(body, errorState(error, reload));
        }
        fill(trouble, notice(`${messageOf(error)} Trying again…`));
        await pause(RETRY_MS);
      }
    }
  };
  await show();
  follow().catch(report);
  const back = storedDraft()?.asked === id && linkButton("Back to the set-up", "/simulate", { icon: "edit" });
  return [
    pageHead({ kicker: noun, title: job.name ?? "Unnamed encounter", note: facts }, back, tools),
    h("div.stack.wide", running, trouble, notes, body, ending),
  ];
}

/** @param {string} jobs @param {Job} job */
export function csvButton(jobs, job) {
  const save = async () => saveFile(await getFile(`/v1/${jobs}/${job.id}/csv`), `${job.name ?? jobs}.csv`);
  return button("CSV", save, { icon: "download", name: "Save as CSV" });
}
