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
      .filter((each) => each.side === side.name)
      .sort((a, b) => Number(plays(b.id)) - Number(plays(a.id)));
    const present = members.filter((each) => !each.arrives);
    const standing = present.filter((each) => !each.out).length;
    const tally =
      state.stakes === "advantage"
        ? `Advantage ${side.advantage}`
        : `${standing} of ${present.length} standing`;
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
    lossLegend(),
  ];
}

/** A side that is all in one place needs no titles. @param {Api["State"]} state @param {Who[]} members */
function places(state, members) {
  const back = members.filter((each) => !each.arrives && each.rank === "back");
  /** @type {[title: string | null, there: Who[]][]} */
  const all = [
    [back.length ? "Front rank" : null, members.filter((each) => !each.arrives && each.rank !== "back")],
    [back.some((each) => each.covered) ? "Back rank, covered" : "Back rank", back],
    [state.outcome ? "Never came" : "Yet to come", members.filter((each) => each.arrives)],
  ];
  return all.filter(([, there]) => there.length > 0);
}

/** @param {Api["State"]} state @param {Who} who @param {Tool} [tool] */
function card(state, who, tool) {
  const due = state.awaiting.find((each) => each.contestant === who.id && DUTIES[each.command]);
  const duty =
    due && DUTIES[due.command] + (due.actions_left ? `, ${count(due.actions_left, "action")} left` : "");
  const hurt = (state.vitals ?? []).filter(
    (trait) => who.damage?.[trait] || who.fatigue?.[trait] || who.unhurt?.[trait],
  );
  const sheet =
    (who.attributes ?? who.tracks)
      ? [vitalBars(who, [...new Set([state.vital, ...hurt])]), conditionList(who), traitLists(who)]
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
  if (who.out && stakes === "damage") return badge(who.yielded ? "Fled" : "Down", "bad");
  if (who.out) return badge(who.yielded ? "Yielded" : "Out", "bad");
  return [
    who.arrives ? badge(`Round ${who.arrives}`) : who.surprised && badge("Surprised", "warn"),
    who.control === "auto" ? badge("Auto") : who.reacts === "auto" && badge("Auto defense"),
    who.hidden && badge("Hidden"),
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
