// The forms of a move. They offer what the state's `awaiting` lists, and know no rules of their own.

import { h } from "../core/dom.js";
import { isGm, me, plays } from "../core/session.js";
import { castOf } from "../table/cast.js";
import { fold } from "../ui/blocks.js";
import { button, submitButton } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { form } from "../ui/form.js";
import { adviceButton } from "./odds.js";
import { wayField } from "./ways.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

const mayGiveRolls = () => isGm() || Boolean(me()?.table_rolls);

/** @param {LiveContest} contest @param {Api["Awaiting"]} awaiting */
export function initiativeForm(contest, { rollers }) {
  const cast = castOf(contest.state);
  const command = { type: "initiative" };
  const rolls = new Fields(command).at("rolls");
  const own = Object.entries(rollers ?? {}).filter(([id]) => mayGiveRolls() && (isGm() || plays(id)));
  const fields = own.map(([id, die]) => rolls.roll(id, cast.name(id), { placeholder: die }));
  return form(
    () => contest.move(command),
    fields.length > 0 && fold("Use the table's own rolls", h("div.fields", fields)),
    h("div.actions.moves", submitButton("Roll initiative", { icon: "die" })),
  );
}

/** An action or a reaction. @param {LiveContest} contest @param {Api["Awaiting"]} awaiting */
export function moveForm(contest, awaiting) {
  const { contestant: actor, targets, alternatives } = awaiting;
  const cast = castOf(contest.state);
  const command = { type: awaiting.command, actor, target: targets?.[0] };
  const fields = new Fields(command);
  const verb = contest.state.ruleset === "cards" ? "Draw" : "Roll";
  const label = `${verb} to ${awaiting.command === "act" ? "act" : awaiting.clash ? "strike back" : "react"}`;
  const giveUp = () =>
    formDialog(
      {
        title: `${cast.name(actor)} yields?`,
        action: "Yield",
        kind: "danger",
        submit: () => contest.move({ type: "yield", actor }),
      },
      h("p", "They give up, and are out for the rest of the contest."),
    );
  return form(
    () => contest.move(command),
    h(
      "div.choices",
      targets &&
        fields.choice(
          "target",
          "Target",
          targets.map((id) => [id, cast.name(id), vitalLeft(contest.state, id)]),
        ),
      wayField(fields, awaiting) ?? (awaiting.skill && h("p.muted", `With ${awaiting.skill}.`)),
      usualChoices(contest, fields, awaiting),
    ),
    moreChoices(contest, fields, awaiting),
    h(
      "div.actions.moves",
      submitButton(label, { icon: "die" }),
      alternatives?.includes("pass") && button("Pass", () => contest.move({ type: "pass", actor })),
      alternatives?.includes("yield") && button("Yield", giveUp, { kind: "quiet" }),
      isGm()
        ? adviceButton(contest, actor)
        : button("Petition", () => petitionDialog(contest, actor), { kind: "quiet" }),
    ),
  );
}

/** @param {LiveContest} contest @param {Api["Awaiting"]} awaiting */
export function pushForm(contest, awaiting) {
  const { contestant: actor } = awaiting;
  const [behind, most] = [awaiting.behind ?? 0, awaiting.max_effort ?? 0];
  const command = { type: "push", actor, points: behind < most ? behind + 1 : undefined };
  const fields = new Fields(command);
  const decline = submitButton("Let it stand", { kind: undefined });
  return form(
    (pressed) => contest.move(pressed === decline ? { type: "push", actor, points: 0 } : command),
    h(
      "p.muted",
      behind ? `Behind by ${behind}. ` : "Level. ",
      "Each point raises the roll by one, and is paid as fatigue.",
    ),
    h(
      "div.fields",
      fields.number("points", "Points", { hint: `up to ${most}` }),
      payerField(fields, awaiting),
    ),
    h(
      "div.actions.moves",
      submitButton("Push", { icon: "bolt" }),
      decline,
      isGm() && adviceButton(contest, actor),
    ),
  );
}

/** @param {LiveContest} contest @param {Fields} fields @param {Api["Awaiting"]} awaiting */
function usualChoices({ state }, fields, awaiting) {
  const isCards = state.ruleset === "cards";
  return [
    awaiting.effort_from &&
      fields.number("effort", "Effort", { placeholder: 0, hint: `up to ${awaiting.max_effort}` }),
    mayGiveRolls() &&
      fields.roll("roll", isCards ? "The table's card" : "The table's roll", {
        placeholder: isCards ? "Server draws" : "Server rolls",
      }),
  ];
}

/** @param {LiveContest} contest @param {Fields} fields @param {Api["Awaiting"]} awaiting */
function moreChoices({ state }, fields, awaiting) {
  const { die, dice, attacks } = awaiting;
  const hasDamageDice = state.ruleset === "dice" && Boolean(attacks?.length);
  const others = dice?.filter((each) => each !== die) ?? [];
  const rare = [
    die && others.length > 0 && fields.select("die", "Die", [["", die], ...plainOptions(others)]),
    awaiting.effort_from && payerField(fields, awaiting),
    hasDamageDice && fields.text("damage_dice", "Damage dice", { placeholder: "The attack's" }),
    hasDamageDice &&
      mayGiveRolls() &&
      fields.roll("damage_roll", "The table's damage", { placeholder: "Server rolls" }),
    isGm() && fields.number("modifier", "Modifier", { placeholder: 0 }),
    isGm() && fields.text("skill", "Another skill", { placeholder: "The usual" }),
  ].filter(Boolean);
  return rare.length > 0 && fold("More choices", h("div.fields", rare));
}

/** @param {Fields} fields @param {Api["Awaiting"]} awaiting */
function payerField(fields, { effort_from }) {
  const payers = Object.entries(effort_from ?? {}).filter(([, most]) => most > 0);
  const options = payers.map(([name, most]) => /** @type {const} */ ([name, `${name}, up to ${most}`]));
  return fields.select("effort_from", "Paid from", [["", "The usual"], ...options]);
}

/** @param {Api["State"]} state @param {string} id */
function vitalLeft({ contestants, vital }, id) {
  const { attributes, tracks, wounds } = contestants.find((each) => each.id === id) ?? {};
  const left = tracks && wounds ? tracks[vital] - wounds[vital] : attributes?.[vital];
  return left === undefined ? undefined : `${left} ${vital} left`;
}

/** @param {LiveContest} contest @param {string | null} actor */
function petitionDialog(contest, actor) {
  const command = { type: "petition", actor };
  const fields = new Fields(command);
  const sheet = contest.state.contestants.find((each) => each.id === actor);
  const suggest = Object.keys({ ...sheet?.skills, ...sheet?.qualities, ...sheet?.powers });
  formDialog(
    { title: "Ask to roll another skill", action: "Petition", submit: () => contest.send(command) },
    fields.text("skill", "Skill", { suggest, required: true }),
    fields.text("argument", "Why it should count"),
  );
}
