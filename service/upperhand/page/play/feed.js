// A live contest: its state and events, kept current, and the commands sent to it.

import { forgetUnanswered, get, getEvents, post, Problem } from "../core/api.js";
import { follow } from "../core/following.js";
import { coalesced } from "../core/pacing.js";
import { atTheTable, reworded } from "./refusals.js";

/** The log opens with so many events, and reads as many more each time that it is asked. */
const PAGE_EVENTS = 150;

export class LiveContest {
  /** The latest ones, with no gap. @type {Api["Event"][]} */
  events = [];
  /** Why the contest cannot be followed just now. @type {Problem | null} */
  trouble = null;
  /** What the server warned of at this user's last command. @type {string[]} */
  warnings = [];
  onChange = () => {};
  /** This user has played, and the table shows what came of it. */
  onMoved = () => {};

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

  /** A move is for the moment that was on the screen. @param {object} command @param {() => void} [whenTaken] */
  async move(command, whenTaken) {
    await this.send({ ...command, expected_version: this.state.version }, whenTaken);
    this.onMoved();
  }

  /** `whenTaken` runs before the screen is drawn again. @param {object} command @param {() => void} [whenTaken] */
  async send(command, whenTaken) {
    try {
      /** @type {Api["Step"]} */
      const { warnings } = await post(`${this.path}/commands`, command);
      this.warnings = warnings.map((text) => atTheTable(text, this.state));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error.code !== "stale_version") throw reworded(error, this.state);
      await this.refresh();
      throw new Problem({
        status: 409,
        detail: "Someone else moved first. Look at the table, then choose again.",
      });
    }
    whenTaken?.();
    // The command is stored. To fail now would invite sending it twice, and `follow` catches up.
    await this.refresh().catch((error) => {
      if (!(error instanceof Problem)) throw error;
    });
  }

  refresh = coalesced(async () => {
    await this.#readEvents(await get(this.path, { signal: this.signal }));
    if (!document.querySelector("dialog")) forgetUnanswered(`${this.path}/commands`);
    this.onChange();
  });

  async readEarlier() {
    const [first] = this.events;
    const earlier = await this.#read(first.seq - 1 - PAGE_EVENTS, first.seq - 1);
    if (this.events[0] === first) this.events = [...earlier, ...this.events];
    this.onChange();
  }

  follow() {
    const onTrouble = (/** @type {Problem | null} */ trouble) => {
      this.trouble = trouble;
      this.onChange();
    };
    const { path, signal, refresh } = this;
    return follow({ path, signal, refresh, onTrouble, state: () => this.state });
  }

  /**
   * Hiding or showing a sheet or a contestant changes how the past reads, so then the log is read again.
   * @param {Api["State"]} state
   */
  async #readEvents(state) {
    const known = (hiddenIn(state) === hiddenIn(this.state) && this.events.at(-1)?.seq) || 0;
    const after = Math.max(known, state.version - PAGE_EVENTS);
    const news = await this.#read(after, state.version);
    this.events = known && after === known ? [...this.events, ...news] : news;
    this.state = state;
  }

  /** @param {number} after @param {number} last @returns {Promise<Api["Event"][]>} */
  #read(after, last) {
    return getEvents(`${this.path}/events`, after, last, { signal: this.signal });
  }
}

/** @param {Api["State"]} state */
const hiddenIn = ({ contestants }) => String(contestants.map((each) => [each.id, each.hidden]));
