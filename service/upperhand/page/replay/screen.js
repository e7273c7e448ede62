// Replay: any moment of a contest or of a simulated trial.

import { keepInAddress } from "../core/address.js";
import { Problem } from "../core/api.js";
import { fill, h, redraw, refill } from "../core/dom.js";
import { follow } from "../core/following.js";
import { messageOf, outcomeText, whole } from "../core/format.js";
import { coalesced, debounced } from "../core/pacing.js";
import { filedHead } from "../library/filing.js";
import { recapText } from "../library/recaps.js";
import { board } from "../table/board.js";
import { castOf } from "../table/cast.js";
import { exchangeView } from "../table/exchange.js";
import { logLine, takenBackBy } from "../table/log.js";
import { troubleNotice } from "../table/trouble.js";
import { notice, pageHead, panel } from "../ui/blocks.js";
import { report } from "../ui/toast.js";
import { replayActions } from "./actions.js";
import { oddsCurve } from "./curve.js";
import { Recording } from "./recording.js";
import { sceneTabs } from "./scenes.js";
import { transport } from "./transport.js";

/** So many events before and after the present one are listed. */
const NEARBY = 3;
/** Far enough back to find the start of an exchange, and further for each target that an area attack may have. */
const LOOK_BACK = 24;
const EVENTS_PER_TARGET = 4;
/** Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_MS = 300;

/** @param {import("../core/address.js").Visit} visit */
export async function replayScreen({ params: [source], query, signal }) {
  const start = Number(query.get("at")) || 1;
  const recording = await Recording.open(`/v1/${source}`, start, signal);
  const { final } = recording;
  const [rolls, sheets, nearby] = [h("div.rolls"), h("div.stack.sheets"), h("ol.log")];
  const sentence = h("p.sentence", { "aria-live": "polite" });
  const trouble = h("div", { role: "alert" });

  const draw = coalesced(async () => {
    const seq = player.seq();
    const [state, events] = await Promise.all([
      recording.stateAt(seq),
      recording.events(seq - LOOK_BACK - EVENTS_PER_TARGET * final.contestants.length, seq + NEARBY),
    ]);
    const past = events.filter((event) => event.seq <= seq);
    const event = past[past.length - 1];
    const [cast, isTakenBack] = [castOf(state), takenBackBy(recording.takenBack)];
    const line = (/** @type {Api["Event"]} */ each) => {
      const props = {
        type: "button",
        "aria-current": each === event && "step",
        onclick: () => player.seek(each.seq),
      };
      return h(
        "li",
        { class: isTakenBack(each) && "taken-back" },
        h("button.jump", props, logLine(each, cast)),
      );
    };
    const kicker = `Round ${event.round}${isTakenBack(event) ? " · Taken back" : ""}`;
    fill(sentence, h("span.kicker", kicker), h("span", event.text));
    fill(rolls, exchangeView(past, cast));
    fill(sheets, board(state));
    refill(nearby, events.filter((each) => each.seq >= seq - NEARBY).map(line));
    fill(trouble);
  });
  const writeAddress = debounced(ADDRESS_MS, () => {
    if (!signal.aborted) keepInAddress({ at: String(player.seq()) });
  });
  const show = async () => {
    curve.update();
    writeAddress();
    try {
      await draw();
      return true;
    } catch (error) {
      if (error instanceof Problem) fill(trouble, notice(messageOf(error), "bad"));
      else report(error);
      return false;
    }
  };
  const player = transport({ last: final.version, start, show, signal });
  const curve = oddsCurve(recording, player);
  await player.moveTo(player.seq());

  const [note, recap] = [h("span"), h("div")];
  const tell = () => {
    const { outcome, round } = recording.final;
    const going = recording.isWhole
      ? "Still being played"
      : "This is its start. Playing it out to find the end…";
    fill(note, outcome ? `${outcomeText(outcome)}, in round ${round}` : going);
    note.className = outcome ? "" : "live";
    redraw(recap, outcome, () => outcome && panel("Recap", recapText(recording.path, signal)));
  };
  tell();
  const refresh = async () => {
    await recording.refresh();
    tell();
    await player.extend(recording.final.version);
    curve.load().catch(report);
  };
  (recording.isWhole ? curve.load() : refresh()).catch(report);
  if (!recording.isTrial) {
    const onTrouble = (/** @type {Problem | null} */ problem) =>
      fill(trouble, problem && troubleNotice(problem));
    follow({ path: recording.path, signal, state: () => recording.final, refresh, onTrouble }).catch(report);
  }

  const actions = replayActions(recording, source, player.seq);
  const trial = Number(/trials\/(\d+)/.exec(source)?.[1]);
  return [
    recording.isTrial
      ? pageHead(
          { kicker: `Replay of trial ${whole(trial)}`, title: final.name ?? "Unnamed contest", note },
          actions,
        )
      : await filedHead({ state: final, kicker: "Replay", note, signal }, actions),
    sceneTabs(source, signal),
    trouble,
    h(
      "div.stack.wide",
      h(
        "section.panel.timeline",
        h("div.panel-head", h("h2", "Chance of winning"), curve.legend),
        curve.chart,
        curve.wait,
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
        h("div.stack.wide", curve.turns, panel("Around this moment", nearby), recap),
      ),
    ),
  ];
}
