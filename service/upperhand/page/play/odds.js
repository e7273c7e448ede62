// The odds from here on.

import { bars } from "../charts/bars.js";
import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { percent, reason } from "../core/format.js";
import { coalesced } from "../core/pacing.js";
import { standingQuestion } from "../core/questions.js";
import { panel, tint } from "../ui/blocks.js";
import { report } from "../ui/toast.js";

/** @typedef {import("./feed.js").LiveContest} LiveContest */

/** @param {LiveContest} contest */
export function oddsMeter(contest) {
  const [body, note] = [h("div.odds"), h("p.muted", { role: "status" }, "Working them out…")];
  const element = panel("Odds from here", body, note);
  let shown = 0;
  const onWait = (/** @type {string} */ why) =>
    fill(note, body.hasChildNodes() && "These are from before the last move. ", why);
  const read = coalesced(async () => {
    const { status, version } = contest.state;
    if (status === "ended" || version === shown) return;
    try {
      /** @type {Api["Odds"]} */
      const { sides } = await standingQuestion(`${contest.path}/odds`, { signal: contest.signal }, onWait);
      const rows = sides.map((side, index) => ({
        label: side.name,
        value: side.win_rate,
        text: percent(side.win_rate, 0),
        look: tint(index),
      }));
      shown = version;
      fill(body, bars("Chance of winning", rows));
      fill(note);
    } catch (error) {
      if (!(error instanceof Problem)) return report(error);
      fill(body);
      fill(note, `No odds. ${reason(error.faults[0])}`);
    }
    markStale();
  });
  const markStale = () => body.classList.toggle("stale", shown !== contest.state.version);
  const update = () => {
    element.hidden = contest.state.status === "ended";
    markStale();
    return read();
  };
  return { element, update };
}
