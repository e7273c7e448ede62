// Keeping up with a contest that others may change. An ended one can still get notes, or be reopened.

import { pause, Problem } from "./api.js";
import { longPoll } from "./polling.js";

const RETRY_MS = 1500;
const ENDED_MS = 3000;

/**
 * Until the user leaves or the key is revoked. `onTrouble` hears why the contest cannot be followed just now,
 * and null once it can.
 * @param {{path: string, signal: AbortSignal, state: () => Api["State"], refresh: () => Promise<unknown>,
 *   onTrouble: (trouble: Problem | null) => void}} contest
 */
export async function follow({ path, signal, state, refresh, onTrouble }) {
  let isTroubled = false;
  while (!signal.aborted) {
    try {
      if (isTroubled) {
        await refresh();
        onTrouble(null);
      }
      isTroubled = false;
      const news = await longPoll(`${path}/events`, { after: state().version, limit: 1 }, signal);
      if (news.items[0]?.seq > state().version) await refresh();
      // The server holds no request for a contest that has ended.
      else if (state().status === "ended") await pause(ENDED_MS);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      isTroubled = true;
      onTrouble(error);
      if (!error.isPassing) return;
      await pause(RETRY_MS);
    }
  }
}
