// A grid of win rates. A small one is a table of buttons; a large one is a canvas with one pixel a cell.

import { h } from "../core/dom.js";
import { capital, percent } from "../core/format.js";

/**
 * @typedef {object} Grid
 * @property {Api["Axis"]} rows
 * @property {Api["Axis"]} columns
 * @property {(row: number, column: number) => number | undefined} rateAt
 * @property {(row: number, column: number) => string} nameOf
 * @property {(row: number, column: number) => void} choose
 * @property {number[]} [chosen] the row and the column that were chosen before this was drawn
 */

const TABLE_COLUMNS = 12;
const TABLE_ROWS = 30;
const LABELS = 12;
// Rust to blue, which colour-blind eyes tell apart too. Dark text reads on all of it, in either theme.
const LOSING = [226, 116, 70];
const EVEN = [244, 236, 216];
const WINNING = [84, 154, 208];
/** @type {Record<string, number[]>} */
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
};

/** @param {Grid} grid @param {string} legend whose rate is shown */
export function heatMap(grid, legend) {
  const isSmall = grid.columns.labels.length <= TABLE_COLUMNS && grid.rows.labels.length <= TABLE_ROWS;
  const ramp = { style: { background: `linear-gradient(90deg, ${[0, 0.5, 1].map(colorOf).join(", ")})` } };
  return h(
    "div.stack.heat",
    isSmall ? table(grid) : canvas(grid),
    h("p.legend", `${legend}:`, h("span", percent(0, 0)), h("span.ramp", ramp), percent(1, 0)),
  );
}

/** @param {number} rate */
function colorOf(rate) {
  const [end, share] = rate < 0.5 ? [LOSING, 1 - 2 * rate] : [WINNING, 2 * rate - 1];
  return `rgb(${EVEN.map((even, channel) => Math.round(even + (end[channel] - even) * share)).join(" ")})`;
}

/** @param {Grid} grid */
function table({ rows, columns, rateAt, nameOf, choose, chosen }) {
  const cell = (/** @type {number} */ row, /** @type {number} */ column) => {
    const rate = rateAt(row, column);
    if (rate === undefined) return h("td");
    const name = `${nameOf(row, column)}: ${percent(rate, 0)}`;
    const props = {
      type: "button",
      "aria-label": name,
      style: { background: colorOf(rate) },
      "aria-current": chosen?.[0] === row && chosen[1] === column && "true",
      "data-place": nameOf(row, column),
      onclick: (/** @type {{currentTarget: Element}} */ { currentTarget: pressed }) => {
        pressed.closest("table")?.querySelector("[aria-current]")?.removeAttribute("aria-current");
        pressed.setAttribute("aria-current", "true");
        choose(row, column);
      },
    };
    return h("td", h("button", props, percent(rate, 0)));
  };
  const heads = columns.labels.map((label) => h("th", { scope: "col" }, label || "Wins"));
  const head = h("tr", h("th.corner", { scope: "col" }, capital(rows.title)), heads);
  const body = rows.labels.map((label, row) =>
    h(
      "tr",
      h("th", { scope: "row" }, label),
      columns.labels.map((_, column) => cell(row, column)),
    ),
  );
  return h(
    "div.scroller",
    h(
      "table.heat-table",
      { style: { "--columns": heads.length } },
      h("caption", capital(columns.title)),
      h("thead", head),
      h("tbody", body),
    ),
  );
}

/** @param {Grid} grid */
function canvas({ rows, columns, rateAt, nameOf, choose, chosen }) {
  const [height, width] = [rows.labels.length, columns.labels.length];
  const picture = h("canvas", { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext("2d"));
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const rate = rateAt(row, column);
      if (rate === undefined) continue;
      pen.fillStyle = colorOf(rate);
      pen.fillRect(column, row, 1, 1);
    }
  }

  const cursor = h("span.cursor", {
    hidden: true,
    style: { width: `${100 / width}%`, height: `${100 / height}%` },
  });
  const readout = h(
    "p.readout",
    `${capital(rows.title)} down${columns.title && `, ${columns.title} across`}. Point at a cell, or use the arrow keys.`,
  );
  let [row, column] = [0, 0];
  const moveTo = (/** @type {number} */ down, /** @type {number} */ along) => {
    row = Math.max(0, Math.min(height - 1, down));
    column = Math.max(0, Math.min(width - 1, along));
    const rate = rateAt(row, column);
    cursor.hidden = false;
    cursor.style.top = `${(100 * row) / height}%`;
    cursor.style.left = `${(100 * column) / width}%`;
    readout.textContent = `${nameOf(row, column)}: ${rate === undefined ? "not played" : percent(rate)}`;
  };
  const onpointermove = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const box = picture.getBoundingClientRect();
    moveTo(
      Math.floor(((clientY - box.top) / box.height) * height),
      Math.floor(((clientX - box.left) / box.width) * width),
    );
  };
  const onclick = (/** @type {MouseEvent} */ event) => {
    onpointermove(event);
    choose(row, column);
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const move = MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    moveTo(row + move[0], column + move[1]);
    choose(row, column);
  };
  if (chosen) moveTo(chosen[0], chosen[1]);
  const label = `Heat map, ${height} by ${width}. The arrow keys choose a match-up.`;
  const props = { tabindex: 0, role: "application", "aria-label": label, onpointermove, onclick, onkeydown };
  return [
    readout,
    h(
      "div.heat-frame",
      axis(rows, "down"),
      h("div.heat-canvas", props, { "data-place": "heat map" }, picture, cursor),
      axis(columns, "along"),
    ),
  ];
}

/** A few evenly spaced labels. @param {Api["Axis"]} axis @param {"down" | "along"} way */
function axis({ labels }, way) {
  const every = Math.ceil(labels.length / LABELS);
  const marks = labels.map((label, index) => {
    const place = { [way === "down" ? "top" : "left"]: `${(100 * (index + 0.5)) / labels.length}%` };
    return index % every === 0 && h("span", { style: place }, label);
  });
  return h("div.heat-axis", { class: way, "aria-hidden": "true" }, marks);
}
