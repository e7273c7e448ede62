// Every side and every sheet, at one moment of a contest.

import { h } from "../core/dom.js";
import { count, signed } from "../core/format.js";
import { plays } from "../core/session.js";
import { badge, tint } from "../ui/blocks.js";
import { conditionList } from "./conditions.js";
import { lossLegend, traitLists, vitalBars } from "./sheet.js";

/** @typedef {Api["ContestantState"]} Who */
/** @typedef {(who: Who) => import("../core/dom.js").Child} Tool */

/** @type {Record<string, string>} */
const DUTIES = { act: "To act", react: "To react", push: "May push", damage: "To roll damage" };

/** A player's own side comes first. @param {Api["State"]} state @param {Tool} [tool] */
export function board(state, tool) {
  const sides = state.sides.map((side, index) => {
    const members = state.contestants
      .filter((each) => each.side === side.name && !each.removed)
      .sort((a, b) => Number(plays(b.id)) - Number(plays(a.id)));
    const present = members.filter((each) => !each.arrives);
    const standing = present.filter((each) => !each.out).length;
    const tally =
      state.stakes === "damage" ? `${standing} of ${present.length} standing` : holding(state, side);
    const element = h(
      "section.camp",
      tint(index),
      h("div.camp-head", h("h2", side.name), h("span.muted", tally)),
      places(state, members).map(([title, there]) => [
        title && h("p.kicker.place", title),
        h(
          "ul.fighters",
          there.map((who) => card(state, who, tool)),
        ),
      ]),
    );
    return { element, isOwn: members.some((each) => plays(each.id)) };
  });
  sides.sort((a, b) => Number(b.isOwn) - Number(a.isOwn));
  return [
    h(
      "div.board",
      sides.map((side) => side.element),
    ),
    state.skill && !state.outcome && h("p.muted", `This round is rolled with ${state.skill}.`),
    state.ruleset !== "d20" &&
      (state.stakes === "damage" || state.contestants.some(hasLosses)) &&
      lossLegend(),
  ];
}

/** @param {Who} who */
const hasLosses = ({ damage, fatigue }) => Object.keys({ ...damage, ...fatigue }).length > 0;

/** "Ground 12; must lead by 30 to escape", or "45 chips". @param {Api["State"]} state @param {Api["SideState"]} side */
function holding({ advantage_name: name }, { advantage, chips, lead, goal }) {
  if (typeof chips === "number") return count(chips, "chip");
  const held = `${name ? name.charAt(0).toUpperCase() + name.slice(1) : "Advantage"} ${advantage}`;
  return lead ? `${held}; must lead by ${lead} to ${goal ?? "win"}` : held;
}

/** A side that is all in one place needs no titles. @param {Api["State"]} state @param {Who[]} members */
function places(state, members) {
  const isTeam = members.some((each) => each.assists);
  const isBack = (/** @type {Who} */ each) => (isTeam ? each.assists || each.out : each.rank === "back");
  const back = members.filter((each) => !each.arrives && isBack(each));
  const assistance = state.sides.find((side) => side.name === members[0]?.side)?.assistance ?? 0;
  const [first, second] = isTeam
    ? ["Leads", `Assisting, for ${signed(assistance)}`]
    : ["Front rank", back.some((each) => each.covered) ? "Back rank, covered" : "Back rank"];
  /** @type {[title: string | null, there: Who[]][]} */
  const all = [
    [back.length ? first : null, members.filter((each) => !each.arrives && !isBack(each))],
    [second, back],
    [state.outcome ? "Never came" : "Yet to come", members.filter((each) => each.arrives)],
  ];
  return all.filter(([, there]) => there.length > 0);
}

/** @param {Api["State"]} state @param {Who} who @param {Tool} [tool] */
function card(state, who, tool) {
  const due = state.awaiting.find((each) => each.contestant === who.id && DUTIES[each.command]);
  const duty =
    due &&
    (due.save ? "To save" : DUTIES[due.command]) +
      (due.actions_left && (state.ruleset !== "d20" || due.actions_left > 1)
        ? `, ${count(due.actions_left, "action")} left`
        : "");
  const hurt = (state.vitals ?? []).filter(
    (trait) => who.damage?.[trait] || who.fatigue?.[trait] || who.unhurt?.[trait],
  );
  const sheet =
    (who.attributes ?? who.tracks ?? who.max_hp)
      ? [
          vitalBars(who, [...new Set([...(state.stakes === "damage" ? [state.vital] : []), ...hurt])]),
          conditionList(who),
          traitLists(who),
        ]
      : [h("p.muted", "The game master keeps this sheet hidden."), conditionList(who)];
  return h(
    "li.fighter",
    { class: who.out ? "out" : who.arrives ? "absent" : duty && "awaited" },
    h(
      "div.fighter-head",
      h("h3", who.label ?? who.name),
      h("div.badges", plays(who.id) && badge("You"), duty && badge(duty, "good"), marks(state, who)),
      tool?.(who),
    ),
    who.arrives ? conditionList(who) : sheet,
  );
}

/** @param {Api["State"]} state @param {Who} who */
function marks({ stakes }, who) {
  if (who.out && stakes === "damage") return badge(who.yielded ? "Fled" : who.dead ? "Dead" : "Down", "bad");
  if (who.out) return badge(who.yielded ? "Yielded" : who.chips === 0 ? "Broke" : "Out", "bad");
  return [
    typeof who.initiative === "number" && badge(`Initiative ${who.initiative}`),
    who.chips ? badge(count(who.chips, "chip")) : null,
    who.arrives ? badge(`Round ${who.arrives}`) : who.surprised && badge("Surprised", "warn"),
    who.control === "auto" ? badge("Auto") : who.reacts === "auto" && badge("Auto defense"),
    who.hidden && badge("Hidden"),
    who.unseen && badge("Unseen"),
    who.wound_penalty ? badge(`Wounds −${who.wound_penalty}`, "warn") : null,
    who.hindrance ? badge(`Hindered −${who.hindrance}`, "warn") : null,
    who.modifier ? badge(`Modifier ${signed(who.modifier)}`) : null,
    grantsOf(who).map((grant) => badge(grant)),
  ];
}

/** What someone has won by petition. @param {Who} who */
export function grantsOf({ next_skill, substitute, reputations = [] }) {
  return [
    ...(next_skill ? [`Rolls ${next_skill} next`] : []),
    ...(substitute ? [`Rolls ${substitute} by default`] : []),
    ...reputations.map((skill) => `Famous for ${skill}`),
  ];
}
