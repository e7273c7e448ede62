// An adventure's party, and its scenes in the order of the day.

import { controlsIn, fill, h } from "../core/dom.js";
import { termsForm, termsOf } from "../sheets/terms-form.js";
import { fold, tint } from "../ui/blocks.js";
import { button, iconButton, submitButton } from "../ui/buttons.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { live } from "../ui/live.js";
import { announceChange, moveButtons, removeWithUndo } from "../ui/rows.js";
import { raceFields, sideEditor } from "./sides.js";

/** @typedef {Api["Scene"]} Scene */
/** @typedef {import("../sheets/sheet-form.js").Setting} Setting */

/** The form is sent by a scene's own button too, so that a refusal is shown at its field. @type {WeakMap<object, Scene>} */
const starters = new WeakMap();

/** The scene that a button of the form starts at the table. @param {HTMLElement | null} submitter */
export const sceneStartedBy = (submitter) => (submitter ? starters.get(submitter) : undefined);

/** @param {Api["Adventure"]} adventure @param {Setting} setting @param {import("./troops.js").Troops} troops */
export function adventureEditor(adventure, setting, troops) {
  const { scenes } = adventure;
  const party = sideEditor(new Fields(adventure.party, () => "setup.party"), troops);
  party.ariaLabel = "The party";
  const item = (/** @type {Scene} */ scene) => {
    const fields = new Fields(scene, () => `setup.scenes[${scenes.indexOf(scene)}]`);
    const remove = () => {
      removeWithUndo(scenes, scene, made, scene.name ?? "the scene");
      addContest.focus({ preventScroll: true });
    };
    const made = h("div.scene", tint(scene.rest ? 3 : 1), { role: "group" });
    fill(
      made,
      h(
        "div.side-head",
        nameField(fields, scenes),
        moveButtons(scenes, scene, made, "scene", () => announceChange(list)),
        iconButton("trash", "Remove this scene", remove, { once: true }),
      ),
      scene.rest ? restForm(fields, adventure) : contestForm(fields, adventure, setting, troops),
    );
    live(made, () => (made.ariaLabel = `Scene: ${scene.name ?? ""}`));
    return standsFor(made, fields.path);
  };
  const list = h("div.scenes", scenes.map(item));
  const add = (/** @type {string} */ stem, /** @type {Partial<Scene>} */ parts) => {
    let number = scenes.length + 1;
    while (scenes.some((scene) => scene.name === `${stem} ${number}`)) number++;
    scenes.push({ name: `${stem} ${number}`, ...parts });
    const [name] = controlsIn(list.appendChild(item(scenes[scenes.length - 1])));
    name.focus();
    if (name instanceof HTMLInputElement) name.select();
    announceChange(list);
  };
  const look = /** @type {const} */ ({ icon: "plus", once: true });
  const addContest = button(
    "Add a contest",
    () => add("Scene", { foes: [{ name: "Foe", control: "auto" }] }),
    look,
  );
  const addRest = button(
    "Add a rest",
    () => add("Rest", { rest: setting.ruleset === "d20" ? "short" : { percent: 25 } }),
    look,
  );
  return [
    h("div", tint(0), party),
    standsFor(h("div.stack.wide", list, h("div.actions", addContest, addRest)), () => "setup.scenes"),
  ];
}

/** Scenes that lead to this one follow its name. @param {Fields} scene @param {Scene[]} scenes */
function nameField(scene, scenes) {
  const field = scene.text("name", "Scene's name", { bare: true, required: true });
  let known = scene.get("name");
  field.addEventListener("input", () => {
    const name = scene.get("name");
    const isTaken = scenes.some((other) => other !== scene.root && other.name === name);
    if (!name || isTaken || ["victory", "defeat"].includes(name)) return;
    for (const other of scenes) {
      if (other.if_won === known) other.if_won = name;
      if (other.if_lost === known) other.if_lost = name;
    }
    known = name;
  });
  return field;
}

/** @param {Fields} scene @param {Api["Adventure"]} adventure */
function restForm(scene, adventure) {
  const then = nextField(scene, adventure, "if_won", "Then");
  if (typeof scene.get("rest") === "string") {
    const length = scene.choice("rest", "How long", [
      ["short", "A short rest", "Hit dice heal, and some uses come back"],
      ["long", "A long rest", "All comes back, but only half the hit dice"],
    ]);
    return h("div.panel.contestant", h("div.fields.roomy", length, then));
  }
  // Held apart from the scene, so that it is still a rest while both fields are empty.
  const rest = new Fields(scene.get("rest"), () => scene.pathOf("rest"));
  const fields = h(
    "div.fields.roomy",
    rest.number("percent", "A breather", { hint: "% of health back", percent: true }),
    rest.number("days", "Or days of rest", { hint: "uses too" }),
    then,
  );
  return standsFor(h("div.panel.contestant", fields), rest.path);
}

/** @param {Fields} scene @param {Api["Adventure"]} adventure @param {Setting} setting @param {import("./troops.js").Troops} troops */
function contestForm(scene, adventure, setting, troops) {
  scene.root.foes ??= [];
  const start = submitButton("Start this scene at the table", { icon: "die", kind: "quiet" });
  starters.set(start, scene.root);
  const [cards, actions] = troops.editor(scene.get("foes"), () => scene.pathOf("foes"), { control: "auto" });
  actions.append(start);
  const heroes = () => adventure.party.contestants.flatMap((hero) => hero.name ?? []);
  const inherited = () => ({ ...setting.world?.terms, ...termsOf(adventure) });
  return [
    h(
      "div.folds",
      fold(
        "How it opens and ends",
        h(
          "div.fields.roomy",
          scene.select("surprised", "Caught by surprise", [
            ["", "Nobody"],
            ["party", "The party"],
            ["foes", "The foes"],
          ]),
          scene.list("front", "The party's front rank", {
            placeholder: "As on their cards",
            suggest: heroes,
          }),
          nextField(scene, adventure, "if_won", "If won"),
          nextField(scene, adventure, "if_lost", "If lost"),
        ),
      ),
      setting.ruleset !== "d20" &&
        fold(
          "Head starts and goals",
          h("p.kicker", "The party"),
          raceFields(scene.at("for_party")),
          h("p.kicker", "The foes"),
          raceFields(scene.at("for_foes")),
        ),
      fold("Rules of this scene", termsForm(scene, setting.ruleset, inherited)),
    ),
    cards,
    actions,
  ];
}

/** @param {Fields} scene @param {Api["Adventure"]} adventure @param {"if_won" | "if_lost"} key @param {string} label */
function nextField(scene, { scenes }, key, label) {
  return scene.select(key, label, () => {
    const later = scenes.slice(scenes.indexOf(scene.root) + 1).flatMap((each) => each.name ?? []);
    const usual = {
      if_won: later.length ? "On to the next" : "Victory, as the last",
      if_lost: later.length ? "Defeat if a fight, else on" : "Defeat, as the last",
    };
    return [["", usual[key]], ...plainOptions(later), ["victory", "Victory"], ["defeat", "Defeat"]];
  });
}
