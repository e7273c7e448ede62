// Simulate: build a set-up or an adventure, and ask a question of it or take it to the table.

import { get, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { worldOptions } from "../sheets/world-form.js";
import { pageHead } from "../ui/blocks.js";
import { button, submitButton } from "../ui/buttons.js";
import { saveFile } from "../ui/files.js";
import { form, reveal } from "../ui/form.js";
import { questionPanel } from "./asking.js";
import { loadDraft, saveDraft } from "./draft.js";
import { reviewPanel } from "./review.js";
import { rosterPanel } from "./roster.js";
import { adventureEditor, sceneStartedBy } from "./scenes.js";
import { sidesEditor } from "./sides.js";
import { sourcesPanel } from "./sources.js";
import { startContest, startScene } from "./start.js";
import { termsPanel } from "./terms.js";
import { troopEditors } from "./troops.js";
import { exampleWorlds, isAdventure, rulesetOf } from "./written.js";

/** @param {import("../core/address.js").Visit} visit */
export async function builderScreen({ signal }) {
  const [draft, stored, examples] = await Promise.all([loadDraft(), worldOptions(signal), exampleWorlds()]);
  const { setup } = draft;
  const setting = { ruleset: rulesetOf(setup), world: await worldOf(setup, signal) };
  const troops = troopEditors(setup, setting);
  const toTable =
    !isAdventure(setup) && submitButton("Play it at the table", { icon: "die", kind: undefined });
  const question = questionPanel(draft, toTable, setting.world);
  const review = reviewPanel(draft);

  const submit = (/** @type {HTMLElement | null} */ submitter) => {
    const scene = sceneStartedBy(submitter);
    const place = (/** @type {string} */ field) => inRequest(field, isAdventure(setup));
    if (isAdventure(setup)) return placed(scene ? startScene(setup, scene.name) : question.submit(), place);
    if (submitter === toTable) return placed(startContest(setup), (field) => `setup.${field}`);
    return placed(question.submit(), place);
  };
  const onEdit = () => {
    Object.assign(draft, { asked: undefined, edited: true });
    question.refresh();
    review.refresh();
  };
  const editor = h(
    "div.stack.wide",
    { oninput: onEdit },
    termsPanel(draft, { stored, examples, chosen: setting.world }),
    draft.roster?.ruleset === setting.ruleset && rosterPanel(draft, draft.roster, troops),
    isAdventure(setup) ? adventureEditor(setup, setting, troops) : sidesEditor(setup, troops),
  );
  // Warnings come and go as one types, so they stand where they move no button.
  const aside = h("div.stack.aside", question.element, review.element);
  const made = form(submit, h("div.with-aside.builder", { oninput: () => saveDraft(draft) }, editor, aside));
  const { faults } = draft;
  if (faults) {
    delete draft.faults;
    saveDraft(draft);
    // Once it is on the screen, where a fault can be scrolled to.
    requestAnimationFrame(() => made.showFaults(faults));
  }
  // Enter in a field presses the form's first submit button, which must ask the question and start no scene.
  made.prepend(h("button", { type: "submit", hidden: true }));
  const save = () => saveFile(new Blob([JSON.stringify(setup, null, 2)]), `${setup.name ?? "set-up"}.json`);
  const heading = isAdventure(setup)
    ? {
        title: "Design an adventure",
        note: "Line up the scenes, then see who is left at each, and with how much.",
      }
    : {
        title: "Design an encounter",
        note: "Build the sides, then let a hundred thousand fights tell you how it goes.",
      };
  const toQuestions = button("To the questions", () => reveal(question.element, "start"), { icon: "down" });
  toQuestions.classList.add("to-questions");
  return [
    pageHead(heading, toQuestions, button("Save as a file", save, { icon: "download", kind: "quiet" })),
    sourcesPanel(draft, signal),
    made,
  ];
}

/** Each request has the set-up in another place. The form has it at `setup`. @param {Promise<unknown>} sent @param {(field: string) => string} place */
async function placed(sent, place) {
  try {
    await sent;
  } catch (error) {
    if (error instanceof Problem)
      error.faults = error.faults.map(({ field, detail }) => ({
        field: field && place(field),
        detail: detail.startsWith(`${field}: `) ? detail.slice(field.length + 2) : detail,
      }));
    throw error;
  }
}

/** @param {string} field @param {boolean} ofAdventure */
function inRequest(field, ofAdventure) {
  return field
    .replace(/^(contest|adventure)\b/, "setup")
    .replace(/^party\b/, ofAdventure ? "setup.party.contestants" : "setup.sides[0].contestants")
    .replace(/^name$/, "setup.name");
}

/**
 * A stored world that is gone is reported at its field when the set-up is sent.
 * @param {import("./written.js").Written} setup @param {AbortSignal} signal @returns {Promise<Api["World"] | undefined>}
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
