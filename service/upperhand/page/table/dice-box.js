// The box for the table's own dice or card. It names what to roll, and says how it has read what was typed.

import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { signed } from "../core/format.js";
import { diceIn } from "./dice.js";

/** Stands for the dice in a ruleset that draws cards. */
export const CARD = "card";

/** All but a flat number, which may name its kind of damage. @param {string} dice */
export const isRolled = (dice) => /[a-z]/i.test(dice.replace(/ [a-z]{2,}/g, ""));

/**
 * The box keeps the text as typed, and `tableRoll` reads it. It hides while the dice are a flat number.
 * @param {import("../ui/fields.js").Fields} fields @param {string} key @param {string} label
 * @param {() => string} dice
 */
export function diceBox(fields, key, label, dice) {
  const element = fields.text(key, label, { placeholder: dice() === CARD ? "Server draws" : "Server rolls" });
  const reading = h("small.reading", { role: "status" });
  const update = () => {
    element.hidden = !isRolled(dice()) && !fields.get(key);
    fill(reading, readBack(fields.get(key) ?? "", dice()));
  };
  element.classList.add("dice-box");
  element.append(reading);
  element.addEventListener("input", update);
  update();
  return Object.assign(element, { update });
}

/**
 * Several numbers are faces. One number is the face of one die, or the total of several; `=7` is always a total.
 * @param {string | undefined} text @param {string} dice @param {string} field where a refusal belongs
 * @returns {string | number | number[] | {total: number} | undefined}
 */
export function tableRoll(text, dice, field) {
  if (!text) return undefined;
  if (dice === CARD) return text;
  const roll = read(text, dice);
  const doubt = doubtOf(roll, dice);
  if (doubt) throw new Problem({ field, detail: doubt });
  if (roll !== null) return roll;
  throw new Problem({ field, detail: `Type what each die of ${dice} shows, or their total.` });
}

/** @param {string} text @param {string} dice */
function read(text, dice) {
  const total = /^(?:=|total)\s*(\d+)$/i.exec(text);
  if (total) return { total: Number(total[1]) };
  if (!/^\d+(?:[\s,;+]+\d+)*[\s,;+]*$/.test(text)) return null;
  const faces = (text.match(/\d+/g) ?? []).map(Number);
  if (faces.length > 1) return faces;
  return diceIn(dice).sizes.length > 1 ? { total: faces[0] } : faces[0];
}

/** A number past the one die's faces may be meant as its total. @param {ReturnType<typeof read>} roll @param {string} dice */
function doubtOf(roll, dice) {
  const { sizes, added } = diceIn(dice);
  const isTotal = typeof roll === "number" && roll > sizes[0] && roll <= sizes[0] + added;
  return isTotal && `A d${sizes[0]} has no ${roll}. For the total, type =${roll}.`;
}

/** @param {string} text @param {string} dice */
function readBack(text, dice) {
  if (dice === CARD) return "A card: 1 to 7, or face";
  const { sizes, added } = diceIn(dice);
  const roll = read(text, dice);
  if (roll === null && sizes.length > 1) return `${dice}: faces or total`;
  if (roll === null) return added ? `${dice}: the face, or =total` : dice;
  if (typeof roll === "object" && "total" in roll) {
    return `${dice} came to ${roll.total}${added ? `, with the ${signed(added)}` : ""}`;
  }
  const faces = [roll].flat();
  const isThrown =
    faces.length === sizes.length && faces.every((face) => face >= 1 && face <= Math.max(...sizes));
  if (!isThrown || (faces.length === 1 && !added)) return dice;
  const sum = faces.reduce((a, b) => a + b, added);
  return `${dice}: ${faces.join(" + ")}${added ? ` ${signed(added).replace(/^./, "$& ")}` : ""} = ${sum}`;
}
