// Asking the game master for another skill, their ruling, and its answer.

import { h, redraw, redrawEach } from "../core/dom.js";
import { signed } from "../core/format.js";
import { isInCharge, plays } from "../core/session.js";
import { castOf } from "../table/cast.js";
import { standing } from "../table/exchange.js";
import { notice } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";
import { atTheTable } from "./refusals.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

/** @param {LiveContest} contest @param {string | null} actor */
export function petitionDialog(contest, actor) {
  const typed = { scope: "next_roll" };
  const fields = new Fields(typed);
  const sheet = contest.state.contestants.find((each) => each.id === actor);
  const suggest = Object.keys({ ...sheet?.skills, ...sheet?.qualities, ...sheet?.powers });
  /** @type {import("../ui/fields.js").Option[]} */
  const scopes = [
    ["next_roll", "My next roll", "Whatever it is"],
    ["contest", "From now on", "Where I have no skill of my own"],
  ];
  if (contest.state.ruleset === "dice") scopes.push(["fame", "As a reputation", "To talk foes down"]);
  const submit = () => {
    const fame = typed.scope === "fame" && { scope: undefined, reputation: true };
    return contest.send({ type: "petition", actor, ...typed, ...fame });
  };
  formDialog(
    { title: "Ask to roll another skill", action: "Petition", submit },
    fields.text("skill", "Skill", { suggest, required: true }),
    fields.choice("scope", "For", scopes),
    fields.text("argument", "Why it should count"),
  );
}

/** The petitions that are open, and for a player the ruling on their last. @param {LiveContest} contest */
export function petitionList(contest) {
  const [open, answers] = [h("div.stack"), h("div.stack", { role: "status" })];
  const update = () => {
    const petitions = contest.state.awaiting.filter((each) => each.command === "ruling");
    redrawEach(open, petitions, (each) => rulingForm(contest, each));
    const rulings = freshRulings(contest);
    redraw(answers, rulings, () => rulings.map((ruling) => h("p.petition", ruling.text)));
  };
  return { elements: [open, answers], update };
}

/** The rulings on a player's own contestants, until each next rolls or asks again. @param {LiveContest} contest */
function freshRulings({ events }) {
  /** @type {Map<string, Api["Event"]>} */
  const latest = new Map();
  for (const event of standing(events)) {
    const isNews = ["ruling", "petition", "action", "reaction", "aid"].includes(event.type);
    if (isNews && "actor" in event && plays(event.actor)) latest.set(event.actor, event);
  }
  return [...latest.values()].filter((event) => event.type === "ruling");
}

/** It is no form, so that Enter in the reason decides nothing. @param {LiveContest} contest @param {Api["Awaiting"]} petition */
function rulingForm(contest, { contestant, skill, argument, scope, as_reputation, warning }) {
  const sheet = contest.state.contestants.find((each) => each.id === contestant);
  const bonus = Object.entries(sheet?.skills ?? {}).find(([name]) => name === skill)?.[1];
  const worth = bonus === undefined ? "" : ` (${signed(bonus)})`;
  const wish = as_reputation
    ? `be famous for ${skill ?? "a skill"}`
    : `roll ${skill ?? "another skill"}${worth} ${scope === "next_roll" ? "on their next roll" : "by default"}`;
  const name = h("strong", castOf(contest.state).name(contestant));
  const asked = h("p", name, ` asks to ${wish}`, argument ? [": ", h("q", argument)] : ".");
  const doubt = warning && notice(atTheTable(warning, contest.state));
  if (!isInCharge()) return h("div.petition.stack", asked, doubt);
  const command = { type: "ruling", actor: contestant };
  const rule = (/** @type {boolean} */ granted) => () => contest.send({ ...command, granted });
  const reason = new Fields(command).text("reason", "Reason", {
    bare: true,
    placeholder: "Your reason, if you like",
  });
  return h(
    "div.petition.stack",
    asked,
    doubt,
    h("div.row", reason, button("Grant", rule(true), { kind: "primary" }), button("Deny", rule(false))),
  );
}
