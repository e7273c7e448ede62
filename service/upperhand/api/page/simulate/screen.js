// Simulate: build a set-up, and ask a question of it or take it to the table.

import { go } from "../core/address.js";
import { get, post, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { worldOptions } from "../sheets/world-form.js";
import { pageHead } from "../ui/blocks.js";
import { button, submitButton } from "../ui/buttons.js";
import { saveFile } from "../ui/files.js";
import { form } from "../ui/form.js";
import { toast } from "../ui/toast.js";
import { loadDraft, rulesetOf, saveDraft } from "./draft.js";
import { questionPanel, submitQuestion } from "./questions.js";
import { rosterPanel } from "./roster.js";
import { sidesEditor } from "./sides.js";
import { sourcesPanel } from "./sources.js";
import { termsPanel } from "./terms.js";

/** @param {import("../core/address.js").Visit} visit */
export async function builderScreen({ signal }) {
  const [draft, worlds] = await Promise.all([loadDraft(), worldOptions(signal)]);
  const { setup } = draft;
  const sides = sidesEditor(setup, { ruleset: rulesetOf(setup), world: await worldOf(setup, signal) });
  const toTable = submitButton("Play it at the table", { icon: "die", kind: undefined });
  const question = questionPanel(draft, toTable);

  const submit = async (/** @type {HTMLElement | null} */ submitter) => {
    if (submitter !== toTable) return submitQuestion(draft);
    /** @type {Api["Step"]} */
    const step = await post("/v1/contests", setup);
    if (step.warnings.length) toast(step.warnings.join(" "));
    go(`/play/${step.id}`);
  };
  const oninput = () => {
    draft.asked = undefined;
    saveDraft(draft);
  };
  const save = () => saveFile(new Blob([JSON.stringify(setup, null, 2)]), `${setup.name ?? "set-up"}.json`);
  const editor = h(
    "div.stack.wide",
    { oninput: question.refresh },
    termsPanel(draft, worlds),
    draft.roster?.ruleset === rulesetOf(setup) && rosterPanel(draft, draft.roster, sides.add),
    sides.element,
  );
  return [
    pageHead(
      {
        title: "Design an encounter",
        note: "Build the sides, then let a hundred thousand fights tell you how it goes.",
      },
      button("Save as a file", save, { icon: "download", kind: "quiet" }),
    ),
    sourcesPanel(draft, signal),
    form(submit, h("div.with-aside.builder", { oninput }, editor, question.element)),
  ];
}

/**
 * A stored world that is gone is reported at its field when the set-up is sent.
 * @param {Api["Setup"]} setup @param {AbortSignal} signal @returns {Promise<Api["World"] | undefined>}
 */
async function worldOf({ world }, signal) {
  if (typeof world !== "string") return world ?? undefined;
  try {
    return (await get(`/v1/worlds/${encodeURIComponent(world)}`, { signal })).world;
  } catch (error) {
    if (error instanceof Problem && error.status === 404) return undefined;
    throw error;
  }
}
