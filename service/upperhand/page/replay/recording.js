// A contest or a simulated trial, read a page at a time, so that a long one costs no more than a short one.

import { get, getEvents } from "../core/api.js";

const PAGE_EVENTS = 200;
const KEPT_PAGES = 20;

export class Recording {
  /** @type {Map<number, Api["Event"][]>} */
  #pages = new Map();

  /** The last state that is known. @type {Api["State"]} */
  final = /** @type {any} */ (null);
  /** Whether that is the last that there is. If not, `refresh` finds it. */
  isWhole = false;
  /** @type {Api["TakenBack"][]} */
  takenBack = [];

  /** @param {string} path @param {AbortSignal} signal */
  constructor(path, signal) {
    this.path = path;
    this.signal = signal;
    this.isTrial = isTrial(path);
  }

  /**
   * A trial has to be played out to find its end, so a long one opens on its first page if `start` is there.
   * @param {string} path @param {number} start @param {AbortSignal} signal
   */
  static async open(path, start, signal) {
    const recording = new Recording(path, signal);
    const isLong =
      recording.isTrial && start < PAGE_EVENTS && (await recording.#page(0)).length === PAGE_EVENTS;
    if (isLong) recording.final = await recording.stateAt(PAGE_EVENTS);
    else await recording.refresh();
    return recording;
  }

  /** Take in what has happened since. A sheet may have been hidden or shown, so the past is read again too. */
  async refresh() {
    this.final = await get(statePath(this.path), { signal: this.signal });
    this.isWhole = true;
    if (this.isTrial) return;
    this.#pages = new Map();
    this.takenBack = (await get(`${this.path}/taken-back`, { signal: this.signal })).items;
  }

  /** @param {number} seq @returns {Promise<Api["State"]>} */
  stateAt(seq) {
    return get(statePath(this.path), { query: { at: seq }, signal: this.signal });
  }

  /** Those of the events from `first` to `last` that there are. @param {number} first @param {number} last */
  async events(first, last) {
    const [from, to] = [Math.max(first, 1), Math.min(last, this.final.version)];
    const events = [];
    for (let page = Math.floor((from - 1) / PAGE_EVENTS); page * PAGE_EVENTS < to; page++) {
      events.push(...(await this.#page(page)));
    }
    return events.filter((event) => event.seq >= from && event.seq <= to);
  }

  /** @param {number} number */
  async #page(number) {
    const pages = this.#pages;
    let events = pages.get(number);
    if (!events) {
      const [after, path] = [number * PAGE_EVENTS, this.isTrial ? this.path : `${this.path}/events`];
      const query = this.isTrial ? { state: "false" } : {};
      events = await getEvents(path, after, after + PAGE_EVENTS, { query, signal: this.signal });
    }
    pages.delete(number);
    pages.set(number, events);
    for (const oldest of [...pages.keys()].slice(0, -KEPT_PAGES)) pages.delete(oldest);
    return events;
  }
}

/** @param {string} path */
const isTrial = (path) => !path.startsWith("/v1/contests/");

/** @param {string} path */
const statePath = (path) => (isTrial(path) ? `${path}/state` : path);
