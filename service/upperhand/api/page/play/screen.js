// Play: one live contest, for its game master, a player or a spectator.

import { fill, h, refill } from "../core/dom.js";
import { reason } from "../core/format.js";
import { isGm, isOwner, mayWrite } from "../core/session.js";
import { board } from "../table/board.js";
import { castOf } from "../table/cast.js";
import { exchangeView } from "../table/exchange.js";
import { logLine } from "../table/log.js";
import { notice, pageHead, panel } from "../ui/blocks.js";
import { button, iconButton, linkButton } from "../ui/buttons.js";
import { report } from "../ui/toast.js";
import { adjustDialog } from "./adjust.js";
import { LiveContest } from "./feed.js";
import { inviteDialog } from "./invite.js";
import { oddsMeter } from "./odds.js";
import { toolsPanel } from "./tools.js";
import { turnPanel } from "./turn.js";

/** @param {import("../core/address.js").Visit} visit */
export async function playScreen({ params: [id], signal }) {
  const contest = await LiveContest.open(id, signal);
  const isInCharge = isGm() && mayWrite();
  const [status, trouble, sheets] = [h("span"), h("div", { role: "alert" }), h("div.stack.sheets")];
  const felt = h("section.felt", { "aria-label": "Latest rolls" });
  const turn = turnPanel(contest);
  const log = liveLog(contest);
  const odds = isGm() && oddsMeter(contest);
  const tools = isInCharge && toolsPanel(contest);

  let drawnVersion = 0;
  contest.onChange = () => {
    const { state, events, trouble: problem } = contest;
    const isActive = state.status === "active";
    fill(
      status,
      isActive
        ? `Round ${state.round} · ${problem ? "not connected" : "live"}`
        : `Ended in round ${state.round}`,
    );
    status.className = isActive && !problem ? "live" : "";
    fill(
      trouble,
      problem &&
        notice(
          [reason(problem.faults[0]), problem.isPassing && " Reconnecting…"],
          problem.isPassing ? "warn" : "bad",
        ),
    );
    if (state.version === drawnVersion) return;
    drawnVersion = state.version;
    const adjuster = (/** @type {Api["ContestantState"]} */ who) =>
      isInCharge && isActive && iconButton("edit", `Adjust ${who.name}`, () => adjustDialog(contest, who));
    // Others may have moved on at once, so the last result stays in sight beside the newest rolls.
    const last = events.findLast((event) => ["effect", "undo", "yield", "pass"].includes(event.type));
    const rolls = exchangeView(events, castOf(state)) ?? h("p.idle", "Nothing is on the table yet.");
    fill(felt, rolls, last && h("p.last", h("span.kicker", "Last"), " ", last.text));
    refill(sheets, board(state, adjuster));
    turn.update();
    log.update();
    if (odds) void odds.update();
    if (tools) tools.hidden = !isActive;
  };
  contest.onChange();
  contest.follow().catch(report);

  return [
    pageHead(
      { kicker: status, title: contest.state.name ?? "Unnamed contest" },
      isInCharge && button("Invite", () => inviteDialog(contest), { icon: "link" }),
      isOwner() && linkButton("Replay", `/replay/contests/${id}`, { icon: "replay" }),
    ),
    trouble,
    h(
      "div.with-aside.playing",
      h("div.stack.wide", felt, turn.element, sheets),
      h("div.stack.wide", odds && odds.element, tools, log.element),
    ),
  ];
}

/** Newest first. Lines are only added, so a screen reader reads out just what is new. @param {LiveContest} contest */
function liveLog(contest) {
  const list = h("ol.log");
  const shown = new WeakSet();
  const update = () => {
    const cast = castOf(contest.state);
    for (const event of contest.events.filter((each) => !shown.has(each))) {
      shown.add(event);
      list.prepend(h("li", logLine(event, cast)));
    }
    while (list.children.length > contest.events.length) list.lastElementChild?.remove();
  };
  return {
    element: panel(
      "Log",
      h("div.scroller.tall", { role: "log", tabindex: 0, "aria-label": "Latest events" }, list),
    ),
    update,
  };
}
