// Each side's chance of winning along a replay, with its turning points.

import { lineChart } from "../charts/lines.js";
import { pause, Problem } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { messageOf, percent, signed } from "../core/format.js";
import { coalesced } from "../core/pacing.js";
import { standingQuestion } from "../core/questions.js";
import { loadingState, panel, tint } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";

const LONGEST_REST_MS = 5000;

/** @param {import("./recording.js").Recording} recording @param {{seq: () => number, seek: (seq: number) => void}} player */
export function oddsCurve(recording, { seq, seek }) {
  let last = recording.final.version;
  const [legend, chart, turns] = [h("div.chances"), h("div.curve"), h("div")];
  const needle = h("span.needle");
  /** @type {Api["Curve"] | null} */
  let curve = null;
  let restsUntil = 0;
  const wait = h("p.muted", { role: "status" });

  function update() {
    if (!curve) return;
    const point = curve.points.findLast((each) => each.seq <= seq()) ?? curve.points[0];
    const about = point.seq === seq() ? "" : "about ";
    needle.style.left = `${last > 1 ? Math.min(100, (100 * (seq() - 1)) / (last - 1)) : 50}%`;
    if (seq() > last) return fill(legend, "Working out the latest odds…");
    fill(
      legend,
      curve.sides.map((name, side) =>
        h("span", tint(side), `${name} `, h("b", about + percent(point.win_rates[side], 0))),
      ),
    );
  }

  /** @param {Api["Curve"]} curve */
  function draw({ sides, points, turning_points }) {
    // The line runs level past what was taken back.
    let standing = points[0];
    const line = points.map((point) => ({
      ...(standing = point.taken_back ? standing : point),
      seq: point.seq,
    }));
    const series = sides.map((_, side) => ({
      points: line.map((point) => ({ x: point.seq, y: point.win_rates[side] })),
      look: tint(side),
      filled: side === 0,
    }));
    const { element, plot, place } = lineChart({
      label: "Each side's chance of winning after each event",
      from: 1,
      to: last,
      series,
    });
    const mark = (/** @type {Api["TurningPoint"]} */ turn, /** @type {number} */ index) => {
      const side = sides.indexOf(turn.side);
      const rate = points.find((point) => point.seq >= turn.seq)?.win_rates[side];
      const onclick = (/** @type {Event} */ event) => {
        event.stopPropagation();
        seek(turn.seq);
      };
      return h(
        "span.pin.placed",
        place(turn.seq, rate),
        tint(side),
        { title: turn.text, "aria-hidden": "true", onclick },
        index + 1,
      );
    };
    const row = (/** @type {Api["TurningPoint"]} */ turn, /** @type {number} */ index) => {
      const swing = `${turn.side} ${signed(100 * turn.swing)} points${turn.takes_lead ? ", and the lead" : ""}`;
      const said = h(
        "span.what",
        h("strong", swing),
        h("small", `Round ${turn.round}. ${turn.text} ${turn.effect ?? ""}`),
      );
      const pin = h("span.pin", tint(sides.indexOf(turn.side)), index + 1);
      return h("li", h("button.jump", { type: "button", onclick: () => seek(turn.seq) }, pin, said));
    };
    plot.append(needle, ...turning_points.map(mark));
    plot.addEventListener("click", ({ clientX }) => {
      const { left, width } = plot.getBoundingClientRect();
      seek(Math.round(1 + ((clientX - left) / width) * (last - 1)));
    });
    fill(chart, element);
    refill(
      turns,
      turning_points.length > 0 && panel("Turning points", h("ol.turns", turning_points.map(row))),
    );
  }

  /** The curve that is drawn stays until the longer one has been worked out. */
  async function read() {
    await pause(restsUntil - performance.now());
    const [newest, began] = [recording.final.version, performance.now()];
    const options = { query: { last: newest }, signal: recording.signal };
    try {
      curve = /** @type {Api["Curve"]} */ (
        await standingQuestion(`${recording.path}/curve`, options, (why) => fill(wait, why))
      );
      // Watchers of a live contest leave the workers time for the table's own odds.
      restsUntil = performance.now() + Math.min(performance.now() - began, LONGEST_REST_MS);
      last = newest;
      draw(curve);
      update();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      curve = null;
      fill(legend);
      fill(turns);
      fill(
        chart,
        h("div.no-curve", h("p.muted", messageOf(error)), error.isPassing && button("Try again", load)),
      );
    } finally {
      fill(wait);
    }
  }
  const load = coalesced(read);
  fill(chart, loadingState("Working out the odds at every moment"));
  return { legend, chart, wait, turns, update, load };
}
