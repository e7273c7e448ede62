// Play: one live contest, for its game master, a player or a spectator.

import { fill, h, redraw } from "../core/dom.js";
import { isGm, isInCharge, isOwner, mayWrite } from "../core/session.js";
import { filedHead } from "../library/filing.js";
import { board } from "../table/board.js";
import { castOf } from "../table/cast.js";
import { exchangeView, standing } from "../table/exchange.js";
import { troubleNotice } from "../table/trouble.js";
import { button, iconButton, linkButton } from "../ui/buttons.js";
import { report } from "../ui/toast.js";
import { adjustDialog } from "./adjust.js";
import { callout } from "./callout.js";
import { LiveContest } from "./feed.js";
import { inviteDialog } from "./invite.js";
import { liveLog } from "./log.js";
import { oddsMeter } from "./odds.js";
import { seatPanel } from "./seat.js";
import { toolsPanel } from "./tools.js";
import { turnPanel } from "./turn.js";

const RESULTS = ["effect", "aid", "ability", "yield", "pass"];
const MOST_RESULTS = 3;

/** @param {import("../core/address.js").Visit} visit */
export async function playScreen({ params: [id], signal }) {
  const contest = await LiveContest.open(id, signal);
  const [status, trouble, sheets] = [h("span"), h("div", { role: "alert" }), h("div.stack.sheets")];
  const felt = h("section.felt", { "aria-label": "Latest rolls" });
  const head = await filedHead(
    { state: contest.state, kicker: status, signal },
    isInCharge() && button("Invite", () => inviteDialog(contest), { icon: "link" }),
    isOwner() && linkButton("Replay", `/replay/contests/${id}`, { icon: "replay" }),
  );
  const turn = turnPanel(contest);
  const call = callout(signal);
  const aside = [
    isGm() && oddsMeter(contest),
    isInCharge() ? toolsPanel(contest) : mayWrite() && seatPanel(contest),
    liveLog(contest),
  ].filter((each) => each !== false);

  contest.onChange = () => {
    const { state, events, trouble: problem } = contest;
    const isActive = state.status === "active";
    const connection = problem ? "not connected" : "live";
    fill(status, isActive ? `Round ${state.round} · ${connection}` : `Ended in round ${state.round}`);
    status.className = isActive && !problem ? "live" : "";
    redraw(trouble, problem?.message, () => problem && troubleNotice(problem));
    const adjuster = (/** @type {Api["ContestantState"]} */ who) =>
      isInCharge() &&
      isActive &&
      iconButton("edit", `Adjust ${who.label ?? who.name}`, () => adjustDialog(contest, who));
    redraw(felt, state.version, () => [
      exchangeView(events, castOf(state)) ?? h("p.idle", "Nothing is on the table yet."),
      lastResults(events),
    ]);
    redraw(sheets, state.version, () => board(state, adjuster));
    for (const part of [turn, ...aside]) void part.update();
    const petition = isInCharge() ? turn.element.querySelector(".petition.stack") : null;
    if (petition) call.point(petition, "A petition waits for your ruling");
    else {
      const title = isGm() ? null : turn.element.querySelector(".yours > .panel-head h2");
      call.point(title, title?.textContent ?? "");
    }
  };
  contest.onMoved = () => felt.scrollIntoView({ block: "nearest" });
  contest.onChange();
  contest.follow().catch(report);

  return [
    head,
    trouble,
    call.element,
    h(
      "div.with-aside.playing",
      h("div.stack.wide", felt, turn.element, sheets),
      h(
        "div.stack.wide",
        aside.map((part) => part.element),
      ),
    ),
  ];
}

/**
 * Others may have moved on at once, so the last step's results stay in sight beside the newest rolls. Its
 * first is that of whoever moved, unless tactics played it all.
 * @param {Api["Event"][]} events
 */
function lastResults(events) {
  const newest = events[events.length - 1];
  const results = ["undo", "reopened"].includes(newest.type)
    ? [newest]
    : standing(events).filter((event) => RESULTS.includes(event.type));
  const latest = results.filter((event) => event.step === results.at(-1)?.step);
  const isOwn = ![undefined, "auto"].includes(
    events.find((each) => each.seq === latest[0]?.step)?.command?.type,
  );
  const [first, ...rest] = latest.length > MOST_RESULTS && !isOwn ? latest.slice(-1) : latest;
  const skipped = rest.length + 1 - MOST_RESULTS;
  return (
    first &&
    h(
      "div.last",
      h("p", h("span.kicker", rest.length ? "First" : "Last"), " ", first.text),
      skipped > 0 && h("p.muted", `${skipped} more in the log`),
      rest
        .slice(1 - MOST_RESULTS)
        .map((event) => h("p", h("span.kicker", event === rest.at(-1) ? "Last" : "Then"), " ", event.text)),
    )
  );
}
