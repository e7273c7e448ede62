// Every side and every sheet, at one moment of a contest.

import { h } from "../core/dom.js";
import { signed } from "../core/format.js";
import { plays } from "../core/session.js";
import { badge, tint } from "../ui/blocks.js";
import { castOf } from "./cast.js";
import { lossLegend, traitLists, vitalBars } from "./sheet.js";

/** @typedef {import("../core/dom.js").Child} Child */

/** @type {Record<string, string>} */
const DUTIES = { act: "To act", react: "To react", push: "May push" };

/**
 * A player's own side comes first.
 * @param {Api["State"]} state @param {(contestant: Api["ContestantState"]) => Child} [tool]
 */
export function board(state, tool) {
  const cast = castOf(state);
  const due = state.awaiting.filter((each) => DUTIES[each.command]);
  const duties = new Map(due.map((each) => [each.contestant, DUTIES[each.command]]));

  const card = (/** @type {Api["ContestantState"]} */ who) => {
    const duty = duties.get(who.id);
    // Either usual endurance puts someone out, whichever the contest is fought over.
    const hurt = ["BE", "ME"].filter((trait) => who.damage?.[trait] || who.fatigue?.[trait]);
    const isSeen = Boolean(who.attributes ?? who.tracks);
    return h(
      "li.fighter",
      { class: who.out ? "out" : duty && "awaited" },
      h(
        "div.fighter-head",
        h("h3", cast.name(who.id)),
        h("div.badges", plays(who.id) && badge("You"), duty && badge(duty, "good"), marks(who)),
        tool?.(who),
      ),
      isSeen
        ? [vitalBars(who, [...new Set([state.vital, ...hurt])]), traitLists(who)]
        : h("p.muted", "The game master keeps this sheet hidden."),
    );
  };
  const sides = state.sides.map((side, index) => {
    const members = state.contestants.filter((each) => each.side === side.name);
    const standing = members.filter((each) => !each.out).length;
    const tally =
      state.stakes === "advantage"
        ? `Advantage ${side.advantage}`
        : `${standing} of ${members.length} standing`;
    const element = h(
      "section.camp",
      tint(index),
      h("div.camp-head", h("h2", side.name), h("span.muted", tally)),
      h("ul.fighters", members.toSorted((a, b) => Number(plays(b.id)) - Number(plays(a.id))).map(card)),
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

/** @param {Api["ContestantState"]} who */
function marks(who) {
  if (who.out) return badge(who.yielded ? "Yielded" : "Out", "bad");
  return [
    who.control === "auto" && badge("Auto"),
    who.hidden && badge("Hidden"),
    who.hindrance ? badge(`Hindered −${who.hindrance}`, "warn") : null,
    who.modifier ? badge(`Modifier ${signed(who.modifier)}`) : null,
    who.substitute && badge(`Rolls ${who.substitute}`),
  ];
}
