// Change a contestant by decree.

import { Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { conditionFields } from "../sheets/condition-form.js";
import { grantsOf } from "../table/board.js";
import { notice } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { closeDialogs, formDialog } from "../ui/dialog.js";
import { Fields, plainOptions } from "../ui/fields.js";
import { standsFor } from "../ui/form.js";
import { live } from "../ui/live.js";
import { listRows } from "../ui/rows.js";
import { revisionFields } from "./revising.js";
import { isLastByHand, PLAYS_OUT } from "./seat.js";

/** Only what the dialog changed is sent. @param {import("./feed.js").LiveContest} contest @param {Api["ContestantState"]} who */
export function adjustDialog(contest, who) {
  /** @type {Record<string, any>} */
  const typed = {
    ...settingsOf(who),
    defends: who.reacts === "auto",
    way: "hurt",
    trait: contest.state.vital,
  };
  const fields = new Fields(typed);
  /** @type {Record<string, unknown>} */
  const revision = {};
  const decree = (/** @type {"act_now" | "remove"} */ type) =>
    contest.move({ type, actor: who.id }, closeDialogs);
  const { ruleset } = contest.state;
  const held = (who.conditions ?? []).map((each) => each.name);
  const grants = grantsOf(who);
  const supplies = supplyFields(who, ruleset, fields);
  const submit = () => {
    const { way, trait, points, conditions, withdraw, reason } = typed;
    const before = settingsOf(who);
    const changes = Object.entries(
      settingsOf({ ...typed, reacts: typed.defends ? "auto" : "manual" }),
    ).filter(([key, value]) => value !== before[key]);
    const cure = held.filter((_, index) => typed.cure?.[index]);
    if (points) changes.push([way, { [trait]: points }]);
    if (conditions) changes.push(["conditions", conditions]);
    if (cure.length) changes.push(["cure", cure]);
    if (withdraw) changes.push(["withdraw", true]);
    changes.push(...Object.entries(revision), ...supplies.changes());
    if (!changes.length)
      throw new Problem({ field: "points", detail: "Give some points, or change something below." });
    return contest.send({ type: "adjust", actor: who.id, reason, ...Object.fromEntries(changes) });
  };
  const traits = Object.keys(who.tracks ?? { ...who.attributes, ...who.skills });
  const points = fields.number("points", "Points", { placeholder: 0 });
  const amount = h(
    "div.fields",
    traits.length > 0 && fields.select("trait", "Trait", plainOptions(traits)),
    points,
  );
  const playsOut = h("div", notice(PLAYS_OUT));
  formDialog(
    { title: `Adjust ${who.label ?? who.name}`, action: "Adjust", submit },
    isHeldUp(contest.state, who) &&
      notice(
        "A move is waiting for an answer. Finish or undo it before you hurt, heal or change anyone in play.",
      ),
    fields.choice("way", "Hurt or heal", [
      ["hurt", "Hurt"],
      ["heal", "Heal"],
    ]),
    standsFor(amount, () => `${typed.way}.${typed.trait}`),
    supplies.element,
    h(
      "div.options",
      held.map((name, index) => fields.at("cure").check(index, `End ${name}`)),
      grants.length > 0 && fields.check("withdraw", `Withdraw: ${grants.join(", ")}`),
    ),
    !who.out &&
      listRows(fields, "conditions", {
        title: "Give conditions",
        noun: "condition",
        blank: () => ({}),
        cells: (condition) =>
          h(
            "div.stack",
            conditionFields(condition, ruleset),
            ruleset !== "d20" && lasting(contest.state, who, condition),
          ),
      }),
    h(
      "div.fields",
      ruleset !== "d20" && fields.number("hindrance", "Hindrance", { hint: "next roll" }),
      fields.number("modifier", "Modifier", { hint: "every roll", signed: true }),
    ),
    fields.choice("control", "Control", [
      ["manual", "Played by hand"],
      ["auto", "Plays itself"],
    ]),
    live(playsOut, () => (playsOut.hidden = typed.control !== "auto" || !isLastByHand(contest.state, who))),
    fields.check("defends", "Defends without waiting"),
    fields.check("hidden", "Hide this sheet from players"),
    fields.check("unseen", "Unseen: players do not know that they are there, though automatic play does"),
    revisionFields(contest.state, who, new Fields(revision)),
    fields.text("reason", "Reason"),
    h(
      "div.actions",
      !who.out && !who.arrives && button("Let them act now", () => decree("act_now")),
      button("Remove from the contest", () => decree("remove"), { kind: "quiet" }),
    ),
  );
}

/** In d20 an open move holds up everyone. @param {Api["State"]} state @param {Api["ContestantState"]} who */
function isHeldUp({ ruleset, awaiting }, { id }) {
  return awaiting.some(
    ({ command, contestant, attacker }) =>
      ["react", "push", "damage"].includes(command) &&
      (ruleset === "d20" || [contestant, attacker].includes(id)),
  );
}

/**
 * What is left of their pools and uses, and their death saves.
 * @param {Api["ContestantState"]} who @param {Api["State"]["ruleset"]} ruleset @param {Fields} fields
 */
function supplyFields(who, ruleset, fields) {
  const { successes, failures } = who.death_saves ?? { successes: 0, failures: 3 };
  /** @type {Record<string, Record<string, number>>} */
  const now = {
    pools: { ...(ruleset === "d20" && !who.out && { Temporary: 0 }), ...who.pools },
    uses: who.move_uses ?? {},
    death_saves: who.death_saves || who.dead ? { successes, failures } : {},
  };
  const labelOf = (/** @type {string} */ key, /** @type {string} */ name) => {
    if (key === "death_saves") return `Death save ${name}`;
    return name === "Temporary" && ruleset === "d20" ? "Temporary hit points" : `${name} left`;
  };
  const inputs = Object.entries(now).flatMap(([key, values]) =>
    Object.entries(values).map(([name, value]) =>
      fields.at(key).number(name, labelOf(key, name), { placeholder: value }),
    ),
  );
  /** @returns {[string, unknown][]} */
  const changes = () =>
    Object.entries(now).flatMap(([key, values]) => {
      const given = Object.entries(fields.get(key) ?? {}).filter(([, value]) => value !== undefined);
      if (!given.length) return [];
      return [[key, { ...(key === "death_saves" && values), ...Object.fromEntries(given) }]];
    });
  return { element: inputs.length > 0 && h("div.fields", inputs), changes };
}

/**
 * A condition's rounds are counted after the one in which it lands.
 * @param {Api["State"]} state @param {Api["ContestantState"]} who @param {Fields} condition
 */
function lasting({ round }, { arrives }, condition) {
  const reading = h("p.muted", { role: "status" });
  return live(reading, () => {
    const rounds = condition.get("rounds");
    reading.hidden = typeof rounds !== "number" || Boolean(condition.get("ends"));
    const last = (arrives ? arrives - 1 : round) + rounds;
    const ticks = condition.get("damage") || condition.get("heals");
    reading.textContent = arrives
      ? `It holds from their arrival through round ${last}.`
      : `It holds in this round and ${rounds || "no"} more, through round ${last}${ticks ? `, so it takes effect ${count(rounds + 1, "time")}` : ""}.`;
  });
}

/** @param {Partial<Api["ContestantState"]>} who @returns {Record<string, unknown>} */
function settingsOf({ hindrance, modifier, control, hidden, unseen, reacts }) {
  return {
    hindrance: hindrance ?? 0,
    modifier: modifier ?? 0,
    control,
    hidden: hidden ?? false,
    unseen: unseen ?? false,
    reacts: reacts ?? "manual",
  };
}
