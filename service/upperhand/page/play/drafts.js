// What has been typed for moves that are not made yet. It outlives a reload of the tab.

import { me } from "../core/session.js";

const KEPT = "upperhand.moves";

/**
 * By moment. Where the order is free, others may move between the typing and the sending.
 * @param {import("./feed.js").LiveContest} contest @returns {Map<string, import("./moves.js").Draft>}
 */
export function moveDrafts(contest) {
  const owner = String([contest.path, me()?.id]);
  const kept = JSON.parse(sessionStorage.getItem(KEPT) ?? "null");
  sessionStorage.removeItem(KEPT);
  // After any step, a move that was on its way may have been made.
  const drafts = new Map(kept?.owner === owner && kept.version === contest.state.version ? kept.drafts : []);
  const keep = () =>
    sessionStorage.setItem(
      KEPT,
      JSON.stringify({ owner, version: contest.state.version, drafts: [...drafts] }),
    );
  addEventListener("pagehide", keep, { signal: contest.signal });
  return drafts;
}
