// Where a replay stands, and the buttons and keys that move it.

import { pause } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { whole } from "../core/format.js";
import { button, iconButton } from "../ui/buttons.js";
import { Fields } from "../ui/fields.js";
import { icon } from "../ui/icons.js";

const EVENT_MS = 1200;
const STRIDE = 10;
const SPEEDS = ["1", "2", "4", "10"];

/**
 * `show` draws the moment at `seq`, and says whether it could.
 * @param {{last: number, start: number, show: () => Promise<boolean>, signal: AbortSignal}} options
 */
export function transport({ last, start, show, signal }) {
  const slider = h("input.scrubber", {
    type: "range",
    min: 1,
    max: last,
    value: start,
    "aria-label": "Timeline",
  });
  const counter = h("span.counter");
  const pace = { speed: "1" };
  const seq = () => slider.valueAsNumber;
  /**
   * Each spell of playing has its own mark, so that a quick pause and play never runs two.
   * @type {object | null}
   */
  let playing = null;

  const moveTo = (/** @type {number} */ wanted) => {
    slider.value = String(wanted);
    slider.ariaValueText = `Event ${whole(seq())} of ${whole(last)}`;
    fill(counter, slider.ariaValueText);
    return show();
  };
  const setPlaying = (/** @type {object | null} */ mark) => {
    playing = mark;
    fill(toggler, icon(mark ? "pause" : "play"), mark ? "Pause" : "Play");
  };
  const seek = (/** @type {number} */ wanted) => {
    setPlaying(null);
    void moveTo(wanted);
  };
  /** The contest has gone on. Whoever watches its newest event goes on with it. @param {number} newest */
  const extend = (newest) => {
    const wanted = seq() === last && !playing ? newest : seq();
    last = newest;
    slider.max = String(last);
    return moveTo(wanted);
  };
  const play = async () => {
    const mark = {};
    setPlaying(mark);
    for (let next = seq() === last ? 1 : seq() + 1; playing === mark && !signal.aborted; next++) {
      const [isShown] = await Promise.all([
        moveTo(next),
        next < last && pause(EVENT_MS / Number(pace.speed)),
      ]);
      if (playing === mark && (!isShown || next >= last)) setPlaying(null);
    }
  };
  const toggle = () => (playing ? setPlaying(null) : void play());
  const toggler = button("Play", toggle, { icon: "play", kind: "primary" });

  /** @type {Record<string, (stride: number) => void>} */
  const keys = {
    " ": toggle,
    ArrowLeft: (stride) => seek(seq() - stride),
    ArrowRight: (stride) => seek(seq() + stride),
    Home: () => seek(1),
    End: () => seek(last),
  };
  // A control keeps its own keys only if it was reached by the keyboard. A click leaves the focus by accident.
  let wasClicked = false;
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Tab") wasClicked = false;
    const target = /** @type {HTMLElement} */ (event.target);
    const control = target.closest(event.key === " " ? "select, button, summary" : "select");
    const isTaken = target.closest("dialog") ?? (control && !wasClicked);
    if (!Object.hasOwn(keys, event.key) || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (control) target.blur();
    keys[event.key](event.shiftKey ? STRIDE : 1);
  };
  document.addEventListener("keydown", onKey, { signal });
  document.addEventListener("pointerdown", () => (wasClicked = true), { signal });
  slider.addEventListener("input", () => seek(seq()));

  const controls = h(
    "div.transport",
    h(
      "div.actions",
      iconButton("first", "To the start", () => seek(1)),
      iconButton("back", "Step back", () => seek(seq() - 1)),
      toggler,
      iconButton("next", "Step on", () => seek(seq() + 1)),
      iconButton("last", "To the end", () => seek(last)),
    ),
    counter,
    h(
      "small.keys",
      h("kbd", "Space"),
      " plays, ",
      h("kbd", "←"),
      h("kbd", "→"),
      " step, with ",
      h("kbd", "Shift"),
      " by ten",
    ),
    new Fields(pace).select(
      "speed",
      "Speed",
      SPEEDS.map((speed) => [speed, `${speed}×`]),
      { bare: true },
    ),
  );
  return { slider, controls, seq, seek, moveTo, extend };
}
