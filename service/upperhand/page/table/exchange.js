// The rolls that are on the table: the latest exchange, aid or initiative.

import { h } from "../core/dom.js";
import { capital, minus, signed } from "../core/format.js";
import { badge } from "../ui/blocks.js";
import { thrown } from "./dice.js";

/** @typedef {import("./cast.js").Cast} Cast */

const MOST_LISTED = 12;
const RESULTS = { hit: "Hit", critical: "Critical hit", miss: "Miss", saved: "Saved", failed: "Failed" };

/** The events that no undo or reopening has taken back. @param {Api["Event"][]} events */
export function standing(events) {
  /** @type {Api["Event"][]} */
  const kept = [];
  for (const event of events) {
    if (event.type !== "undo" && event.type !== "reopened") kept.push(event);
    else kept.length = kept.findLastIndex((each) => each.seq <= event.to) + 1;
  }
  return kept;
}

/** A d20 save that answers no action. @param {Api["Event"]} event */
const isLoneSave = (event) => event.type === "reaction" && Boolean(event.save === "death" || event.against);

/** @param {Api["Event"][]} all up to the moment that is shown @param {Cast} cast @returns {HTMLElement | null} */
export function exchangeView(all, cast) {
  const events = standing(all);
  const start = events.findLastIndex(
    (event) => ["action", "aid", "initiative"].includes(event.type) || isLoneSave(event),
  );
  const first = events[start];
  if (first?.type === "reaction") return saveView(first, cast);
  if (first?.type === "initiative") return initiative(first, cast);
  if (first?.type === "aid") return aidView(first, cast);
  if (first?.type !== "action") return null;
  const since = events.slice(start);
  // The targets of an area attack answer one by one, and the latest answer is shown.
  const answer = since.slice(since.findLastIndex((event) => event.type === "reaction"));
  const reaction = answer.find((event) => event.type === "reaction");
  const push = answer.find((event) => event.type === "push");
  const effect = answer.find((event) => event.type === "effect");
  const margin = (effect ?? push ?? reaction)?.margin;
  const damage = effect?.damage_roll && thrown(effect.damage_roll);
  const aimed = effect?.target ?? first.target;
  const waiting = h(
    "div.throw",
    cast.tint(aimed),
    h("strong", cast.name(aimed)),
    !effect && [h("span.score", "?"), h("small", "Yet to roll")],
  );
  return h(
    "div.exchange",
    throwView(first, push, cast),
    h(
      "div.versus",
      h("span", reaction?.clash ? "clash" : "against"),
      reaction?.result
        ? h("strong", RESULTS[reaction.result])
        : typeof margin === "number" &&
            h("strong", margin > 0 ? `◂ by ${margin}` : margin < 0 ? `by ${-margin} ▸` : "stand-off"),
      damage && [damage, h("span", "damage roll")],
    ),
    reaction ? throwView(reaction, push, cast) : waiting,
    areaView(first.targets ?? [], Boolean(first.save), since, cast),
  );
}

/** @param {string[]} targets @param {boolean} isSave @param {Api["Event"][]} since @param {Cast} cast */
function areaView(targets, isSave, since, cast) {
  const effects = since.filter((event) => event.type === "effect");
  const mark = (/** @type {string} */ id) => {
    const effect = effects.find((each) => each.target === id);
    if (!effect) return badge(`${cast.name(id)}: to come`);
    const isHit = effect.winner === effect.actor;
    const [bad, good] = isSave ? ["failed", "saved"] : ["hit", "missed"];
    return badge(`${cast.name(id)}: ${isHit ? bad : good}`, isHit ? "bad" : "good");
  };
  const more = targets.length - MOST_LISTED;
  return (
    targets.length > 1 &&
    h("div.badges.area", targets.slice(0, MOST_LISTED).map(mark), more > 0 && badge(`and ${more} more`))
  );
}

/** @param {Api["Reacted"]} save @param {Cast} cast */
function saveView(save, cast) {
  return h(
    "div.exchange",
    throwView(save, undefined, cast),
    h("div.versus", h("span", "against"), save.result && h("strong", RESULTS[save.result])),
    h(
      "div.throw",
      h("strong", capital(save.against ?? "death")),
      h("span.score", save.dc ?? "?"),
      h("small", "DC"),
    ),
  );
}

/** @param {Api["Aided"]} event @param {Cast} cast */
function aidView({ actor, aid, targets, check, success, heal_rolls = {} }, cast) {
  const helped = (/** @type {string} */ id) =>
    h("li", cast.tint(id), heal_rolls[id] && thrown(heal_rolls[id]), h("strong", cast.name(id)));
  const needs = check && (check.card ? `${check.target} or less` : `under ${check.target}`);
  const more = targets.length - MOST_LISTED;
  return h(
    "div.exchange",
    h(
      "div.throw",
      cast.tint(actor),
      h("strong", cast.name(actor)),
      check && h("div.fell", thrown(check), !check.card && h("span.score", check.roll)),
      check && h("small", `${check.skill}, needs ${needs}`),
      h("div.badges", aid && badge(aid), check?.source === "table" && badge("Table's roll")),
    ),
    h("div.versus", h("span", "aid"), h("strong", success ? "works ▸" : "fails")),
    h(
      "ul.initiative.helped",
      targets.slice(0, MOST_LISTED).map(helped),
      more > 0 && h("li", `and ${more} more`),
    ),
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
    typeof roll.score === "number" &&
      h("div.fell", thrown(roll), h("span.score", minus(roll.score + pushed))),
    h("small", roll.parts ? parts.join(", ") : unrolled(roll)),
    h(
      "div.badges",
      roll.attack?.name && badge(roll.attack.name),
      roll.type === "reaction" && roll.save && badge(`${capital(roll.save)} save`),
      roll.edge && badge(capital(roll.edge), roll.edge === "advantage" ? "good" : "warn"),
      [...(roll.abilities ?? []), ...(roll.fired ?? []).map((each) => each.ability)].map((name) =>
        badge(name),
      ),
      roll.botch && badge("Botch", "bad"),
      roll.source === "table" && badge("Table's roll"),
    ),
  );
}

/** Why a roll has no parts to show. @param {Api["Acted"] | Api["Reacted"]} roll */
function unrolled(roll) {
  if (roll.type === "action" && roll.save) return `DC of a ${roll.save} save`;
  return typeof roll.score === "number" && "Hidden";
}

/** @param {string} part */
const isBase = (part) => ["die", "level", "ac"].includes(part);

/** @param {string} part @param {Api["Acted"] | Api["Reacted"]} roll */
function partName(part, { dice, faces, total, skill, attribute }) {
  /** @type {Record<string, string | null | undefined>} */
  const names = {
    die: faces?.length || total ? `on\u00a0${dice}` : "flat",
    skill,
    level: skill,
    attribute,
    ac: "armor class",
  };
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
  const more = ranked.length - MOST_LISTED;
  return h(
    "ol.initiative",
    { "aria-label": "Initiative" },
    ranked.slice(0, MOST_LISTED).map(item),
    more > 0 && h("li", `and ${more} more`),
  );
}
