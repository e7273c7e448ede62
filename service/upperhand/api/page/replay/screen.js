// Replay: any moment of a contest or of a simulated trial.

import { Problem } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { capital, outcomeText, whole } from "../core/format.js";
import { coalesced, debounced } from "../core/pacing.js";
import { board } from "../table/board.js";
import { castOf } from "../table/cast.js";
import { exchangeView } from "../table/exchange.js";
import { logLine } from "../table/log.js";
import { notice, pageHead, panel } from "../ui/blocks.js";
import { report } from "../ui/toast.js";
import { replayActions } from "./actions.js";
import { oddsCurve } from "./curve.js";
import { Recording } from "./recording.js";
import { transport } from "./transport.js";

/** So many events before and after the present one are listed. */
const NEARBY = 3;
/** Far enough back to find the start of an exchange. */
const LOOK_BACK = 24;
/** Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_MS = 300;

/** @param {import("../core/address.js").Visit} visit */
export async function replayScreen({ params: [source], query, signal }) {
  const recording = await Recording.open(`/v1/${source}`, signal);
  const { final } = recording;
  const [rolls, sheets, nearby] = [h("div.rolls"), h("div.stack.sheets"), h("ol.log")];
  const sentence = h("p.sentence", { "aria-live": "polite" });
  const trouble = h("div", { role: "alert" });

  const draw = coalesced(async () => {
    const seq = player.seq();
    const [state, events] = await Promise.all([
      recording.stateAt(seq),
      recording.events(seq - LOOK_BACK, seq + NEARBY),
    ]);
    const past = events.filter((event) => event.seq <= seq);
    const event = past[past.length - 1];
    const cast = castOf(state);
    const line = (/** @type {Api["Event"]} */ each) => {
      const props = {
        type: "button",
        "aria-current": each === event && "step",
        onclick: () => player.seek(each.seq),
      };
      return h("li", h("button.jump", props, logLine(each, cast)));
    };
    fill(sentence, h("span.kicker", `Round ${event.round}`), h("span", event.text));
    fill(rolls, exchangeView(past, cast));
    fill(sheets, board(state));
    refill(nearby, events.filter((each) => each.seq >= seq - NEARBY).map(line));
    fill(trouble);
  });
  const writeAddress = debounced(ADDRESS_MS, () => {
    if (!signal.aborted) history.replaceState(null, "", `#/replay/${source}?at=${player.seq()}`);
  });
  const show = async () => {
    curve.update();
    writeAddress();
    try {
      await draw();
      return true;
    } catch (error) {
      if (error instanceof Problem) fill(trouble, notice(capital(error.message), "bad"));
      else report(error);
      return false;
    }
  };
  const player = transport({ last: final.version, start: Number(query.get("at")) || 1, show, signal });
  const curve = oddsCurve(recording, player);
  await player.moveTo(player.seq());
  curve.load().catch(report);

  const kicker = recording.isTrial ? `Replay of trial ${whole(Number(source.split("/").at(-1)))}` : "Replay";
  const note = final.outcome
    ? `${outcomeText(final.outcome)}, in round ${final.round}`
    : "Still being played";
  return [
    pageHead(
      { kicker, title: final.name ?? "Unnamed contest", note },
      replayActions(recording, source, player.seq),
    ),
    trouble,
    h(
      "div.stack.wide",
      h(
        "section.panel.timeline",
        h("div.panel-head", h("h2", "Chance of winning"), curve.legend),
        curve.chart,
        player.slider,
        player.controls,
      ),
      h(
        "div.with-aside",
        h(
          "div.stack.wide",
          h("section.felt.moment", { "aria-label": "This moment" }, sentence, rolls),
          sheets,
        ),
        h("div.stack.wide", curve.turns, panel("Around this moment", nearby)),
      ),
    ),
  ];
}
