// A live contest: its state and latest events, kept current, and the commands sent to it.

import { get, pause, post, Problem } from "../core/api.js";
import { coalesced } from "../core/pacing.js";
import { longPoll } from "../core/polling.js";

/** The log shows this many. The replay has the rest. */
const KEPT_EVENTS = 150;
const RETRY_MS = 1500;

export class LiveContest {
  /** @type {Api["Event"][]} */
  events = [];
  /** Why the contest cannot be followed just now. @type {Problem | null} */
  trouble = null;
  onChange = () => {};

  /** @param {Api["State"]} state @param {AbortSignal} signal */
  constructor(state, signal) {
    this.state = state;
    this.signal = signal;
    this.path = `/v1/contests/${state.id}`;
  }

  /** @param {string} id @param {AbortSignal} signal */
  static async open(id, signal) {
    const contest = new LiveContest(await get(`/v1/contests/${id}`, { signal }), signal);
    await contest.#readEvents(contest.state);
    return contest;
  }

  /** A move is for the moment that was on the screen. @param {object} command */
  move(command) {
    return this.send({ ...command, expected_version: this.state.version });
  }

  /** @param {object} command */
  async send(command) {
    try {
      await post(`${this.path}/commands`, command);
    } catch (error) {
      if (!(error instanceof Problem) || error.code !== "stale_version") throw error;
      await this.refresh();
      throw new Problem({
        status: 409,
        detail: "Someone else moved first. Look at the table, then choose again.",
      });
    }
    await this.refresh();
  }

  refresh = coalesced(async () => {
    await this.#readEvents(await get(this.path, { signal: this.signal }));
    this.onChange();
  });

  /** Until the contest ends, the user leaves, or the key is revoked. */
  async follow() {
    while (this.state.status === "active") {
      try {
        if (this.trouble) await this.refresh();
        this.#setTrouble(null);
        const news = await longPoll(
          `${this.path}/events`,
          { after: this.state.version, limit: 1 },
          this.signal,
        );
        if (news.items[0]?.seq > this.state.version) await this.refresh();
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        this.#setTrouble(error);
        if (!error.isPassing) return;
        await pause(RETRY_MS);
      }
    }
  }

  /** @param {Problem | null} trouble */
  #setTrouble(trouble) {
    if (trouble?.message === this.trouble?.message) return;
    this.trouble = trouble;
    this.onChange();
  }

  /**
   * Hiding or showing a sheet changes how the past reads, so then the whole log is read again.
   * @param {Api["State"]} state
   */
  async #readEvents(state) {
    const known = hiddenIn(state) === hiddenIn(this.state) ? this.events : [];
    const after = Math.max(known.at(-1)?.seq ?? 0, state.version - KEPT_EVENTS);
    const query = { after, limit: state.version - after };
    const news =
      query.limit > 0 ? (await get(`${this.path}/events`, { query, signal: this.signal })).items : [];
    this.events = [...known, ...news].slice(-KEPT_EVENTS);
    this.state = state;
  }
}

/** @param {Api["State"]} state */
const hiddenIn = ({ contestants }) =>
  String(contestants.filter((each) => each.hidden).map((each) => each.id));
