// A browser opens six connections to a host, for all its tabs together. Held requests must leave some free.

import { get, pause } from "./api.js";

const SLOTS = 3;
const HOLD_SECONDS = 20;
const UNHELD_MS = 1000;

/**
 * A GET that the server holds until it has news. A hidden tab lets go and asks again when it is shown; a tab
 * that finds every slot taken asks after a pause instead.
 * @param {string} path @param {import("./api.js").Query} query @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function longPoll(path, query, signal) {
  for (;;) {
    signal.throwIfAborted();
    const change = new AbortController();
    const listening = new AbortController();
    document.addEventListener("visibilitychange", () => change.abort(), { signal: listening.signal });
    const either = AbortSignal.any([signal, change.signal]);
    try {
      if (!document.hidden)
        return await inSlot((wait) => get(path, { query: { ...query, wait }, signal: either }));
      await new Promise((resolve) => either.addEventListener("abort", resolve));
    } catch (error) {
      if (!change.signal.aborted) throw error;
    } finally {
      listening.abort();
    }
  }
}

/** @param {(waitSeconds: number) => Promise<object>} request */
async function inSlot(request) {
  // Plain http to another machine has no locks. There, only the tabs in view hold a connection.
  if (!navigator.locks) return request(HOLD_SECONDS);
  for (let slot = 0; slot < SLOTS; slot++) {
    const options = { ifAvailable: true };
    const answer = await navigator.locks.request(
      `poll-${slot}`,
      options,
      (held) => held && request(HOLD_SECONDS),
    );
    if (answer) return answer;
  }
  await pause(UNHELD_MS);
  return request(0);
}
