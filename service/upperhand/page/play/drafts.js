// What has been typed for moves that are not made yet.

import { typingIn } from "../core/typing.js";

/** Those of older moments, which someone else played, are let go. */
const KEPT_MOMENTS = 20;

/**
 * By moment. Where the order is free, others may move between the typing and the sending, and `chosen` is who
 * was picked to go next, in which round.
 * @param {import("./feed.js").LiveContest} contest
 */
export function moveDrafts(contest) {
  /** @type {Record<string, import("./moves.js").Draft>} */
  const byMoment = {};
  const kept = typingIn(contest.path, { byMoment, chosen: { contestant: "", round: 0 } });
  for (const moment of Object.keys(kept.byMoment).slice(0, -KEPT_MOMENTS)) delete kept.byMoment[moment];
  return kept;
}
