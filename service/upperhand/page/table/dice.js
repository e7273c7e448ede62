// Dice and cards, drawn as they fell.

import { h, svg } from "../core/dom.js";

/** @type {Record<number, string>} */
const OUTLINES = {
  4: "M20 2 39 36H1z",
  6: "M5 5h30v30H5z",
  8: "M20 1 38 20 20 39 2 20z",
  10: "M20 1 38 17v8L20 39 2 25v-8z",
  12: "M20 2 38.5 15.5 31.5 37h-23l-7-21.5z",
  20: "M20 1 36.5 10.5v19L20 39 3.5 29.5v-19z",
};
const MOST_DRAWN = 8;
const AS_THE_SERVER_SPELLS = /^(\d{1,3}d\d+|\d+)(\+\d{1,3}d\d+|[+-]\d+)*$/;

/** The terms of `2d6+1d4+1`, or of `1d8-1 piercing + 2d6 fire`. Other spellings give none, and are left to the server. @param {string} text */
export function diceIn(text) {
  const spelt = text.toLowerCase().replace(/ [a-z]{2,}| /g, "");
  const terms = AS_THE_SERVER_SPELLS.test(spelt)
    ? spelt.split(/\+|(?=-)/).map((term) => term.split("d").map(Number))
    : [];
  const sizes = terms.flatMap(([count, size]) => (size ? Array.from({ length: count }, () => size) : []));
  return { sizes, added: terms.reduce((sum, [number, size]) => (size ? sum : sum + number), 0) };
}

/** Nothing for a flat roll, or a hidden one. @param {Pick<Api["Roll"], "dice" | "faces" | "card">} roll */
export function thrown({ dice, faces, card }) {
  if (card === "face") return h("span.card.face", { role: "img", "aria-label": "the face card" }, "♛");
  if (card) return h("span.card", { role: "img", "aria-label": `card ${card}` }, card);
  if (!dice || !faces?.length) return null;
  const { sizes } = diceIn(dice);
  return h(
    "span.dice",
    { role: "img", "aria-label": `${dice} showing ${faces.join(", ")}` },
    faces.slice(0, MOST_DRAWN).map((face, index) => die(sizes[index], face)),
    faces.length > MOST_DRAWN && "…",
  );
}

/** @param {number} size @param {number} face */
function die(size, face) {
  const number = svg("text", { x: 20, y: size === 4 ? 31 : 26 }, face);
  return svg("svg.die", { viewBox: "0 0 40 40" }, svg("path", { d: OUTLINES[size] }), number);
}
