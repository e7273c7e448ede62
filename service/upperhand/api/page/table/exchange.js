// The rolls that are on the table: the latest exchange, or the latest initiative.

import { h } from "../core/dom.js";
import { minus, signed } from "../core/format.js";
import { badge } from "../ui/blocks.js";
import { thrown } from "./dice.js";

/** @typedef {import("./cast.js").Cast} Cast */

const MOST_INITIATIVES = 12;

/** @param {Api["Event"][]} events up to the moment that is shown @param {Cast} cast @returns {HTMLElement | null} */
export function exchangeView(events, cast) {
  const start = events.findLastIndex((event) => ["action", "initiative"].includes(event.type));
  const since = events.slice(start);
  const [first] = since;
  const undo = since.findLast((event) => event.type === "undo");
  if (undo)
    return exchangeView(
      events.filter((event) => event.seq <= undo.to || event.seq > undo.seq),
      cast,
    );
  if (first?.type === "initiative") return initiative(first, cast);
  if (first?.type !== "action") return null;
  const reaction = since.find((event) => event.type === "reaction");
  const push = since.find((event) => event.type === "push");
  const effect = since.find((event) => event.type === "effect");
  const margin = (effect ?? push ?? reaction)?.margin;
  const damage = effect?.damage_roll && thrown(effect.damage_roll);
  const waiting = h(
    "div.throw",
    cast.tint(first.target),
    h("strong", cast.name(first.target)),
    h("span.score", "?"),
    h("small", "Yet to roll"),
  );
  return h(
    "div.exchange",
    throwView(first, push, cast),
    h(
      "div.versus",
      h("span", reaction?.clash ? "clash" : "against"),
      margin !== undefined &&
        h("strong", margin > 0 ? `◂ by ${margin}` : margin < 0 ? `by ${-margin} ▸` : "stand-off"),
      damage && [damage, h("span", "damage roll")],
    ),
    reaction ? throwView(reaction, push, cast) : waiting,
  );
}

/** @param {Api["Acted"] | Api["Reacted"]} roll @param {Api["Pushed"] | undefined} push @param {Cast} cast */
function throwView(roll, push, cast) {
  const pushed = (push?.actor === roll.actor && push.points) || 0;
  const parts = Object.entries({ ...roll.parts, push: pushed })
    .filter(([, value]) => value !== 0)
    .sort(([a], [b]) => Number(isBase(b)) - Number(isBase(a)))
    .map(([name, value], index) => `${index ? signed(value) : minus(value)}\u00a0${partName(name, roll)}`);
  return h(
    "div.throw",
    cast.tint(roll.actor),
    h("strong", cast.name(roll.actor)),
    h("div.fell", thrown(roll), h("span.score", minus(roll.score + pushed))),
    h("small", roll.parts ? parts.join(", ") : "Hidden"),
    h(
      "div.badges",
      roll.attack?.name && badge(roll.attack.name),
      roll.botch && badge("Botch", "bad"),
      roll.source === "table" && badge("Table's roll"),
    ),
  );
}

/** @param {string} part */
const isBase = (part) => part === "die" || part === "level";

/** @param {string} part @param {Api["Acted"] | Api["Reacted"]} roll */
function partName(part, { dice, faces, skill, attribute }) {
  /** @type {Record<string, string | null | undefined>} */
  const names = { die: faces?.length ? `on\u00a0${dice}` : "flat", skill, level: skill, attribute };
  return names[part] ?? part;
}

/** @param {Api["InitiativeRolled"]} event @param {Cast} cast */
function initiative({ rolls, order }, cast) {
  const ranked = order.flatMap((id) => rolls.filter((roll) => roll.actor === id));
  const item = (/** @type {Api["InitiativeRoll"]} */ roll) =>
    h(
      "li",
      cast.tint(roll.actor),
      thrown(roll),
      h("span", h("strong", cast.name(roll.actor)), h("small", `initiative ${minus(roll.score)}`)),
    );
  const more = ranked.length - MOST_INITIATIVES;
  return h(
    "ol.initiative",
    { "aria-label": "Initiative" },
    ranked.slice(0, MOST_INITIATIVES).map(item),
    more > 0 && h("li", `and ${more} more`),
  );
}
