// A list of stored things, searched by name and read a page at a time.

import { currentAddress, keepInAddress } from "../core/address.js";
import { get } from "../core/api.js";
import { fill, h, redrawEach } from "../core/dom.js";
import { debounced } from "../core/pacing.js";
import { keepFresh } from "../core/said.js";
import { emptyState, errorState, loadingState } from "./blocks.js";
import { button } from "./buttons.js";

/** @typedef {import("../core/dom.js").Child} Child */
/** What is asked of a list, and how many of its items are shown. @typedef {{query: Record<string, string>, shown: number}} Place */
/**
 * @typedef {object} Options
 * @property {string} path
 * @property {string} noun
 * @property {(item: any) => Child} row
 * @property {() => Child} empty
 * @property {Place} [place]
 * @property {Child} [filters] controls that edit the place's query
 * @property {(query: Record<string, string>) => import("../core/api.js").Query} [asked] the query, as the API takes it
 */

const PAGE_ITEMS = 30;
const MOST_AT_ONCE = 2000;
const TYPING_MS = 200;

/** By screen. @type {Map<string, Place>} */
const places = new Map();

/** Where the user left this screen's list. An address that says what to look for comes first. */
export function keptPlace() {
  const { path, query } = currentAddress();
  const left = places.get(path);
  const isSame = left && (query.size === 0 || String(query) === String(new URLSearchParams(left.query)));
  const place = isSame ? left : { query: Object.fromEntries(query), shown: PAGE_ITEMS };
  places.set(path, place);
  if (isSame) keepInAddress(place.query);
  return place;
}

/** `ready` settles once it is first drawn. All that is shown is read again after a write. @param {Options} options */
export function listing({
  path,
  noun,
  row,
  empty,
  filters,
  asked,
  place = { query: {}, shown: PAGE_ITEMS },
}) {
  const { query } = place;
  const [list, foot] = [h("ul.listing"), h("div.list-foot")];
  const label = `Search ${noun} by name`;
  const oninput = () => (search.value.trim() ? (query.q = search.value.trim()) : delete query.q);
  const search = h(
    "input",
    { type: "search", "aria-label": label, placeholder: label, maxlength: 100 },
    { value: query.q, oninput },
  );
  const controls = h("div.stack", search, filters);
  let reading = new AbortController();

  /** @param {object[]} [before] the items that come before the page @param {string} [after] */
  async function read(before = [], after) {
    reading.abort();
    reading = new AbortController();
    const { signal } = reading;
    const limit = after ? PAGE_ITEMS : Math.min(place.shown, MOST_AT_ONCE);
    try {
      /** @type {{items: object[], next: string | null}} */
      const { items, next } = await get(path, {
        query: { ...(asked?.(query) ?? query), after, limit },
        signal,
      });
      const all = [...before, ...items];
      place.shown = Math.max(all.length, PAGE_ITEMS);
      redrawEach(list, all, (item) => h("li", row(item)));
      const isEmpty = all.length === 0 && !next;
      controls.hidden = isEmpty && Object.keys(query).length === 0;
      if (isEmpty) fill(foot, controls.hidden ? empty() : nothingFound(noun, query));
      else fill(foot, next && button("Show more", () => read(all, next)));
    } catch (error) {
      if (signal.aborted) return;
      const again = () => read(before, after);
      fill(foot, errorState(error, again));
      addEventListener("reconnected", () => foot.isConnected && again(), { signal });
    }
  }
  const ask = () => {
    if (!controls.isConnected) return;
    place.shown = PAGE_ITEMS;
    if (places.get(currentAddress().path) === place) keepInAddress(query);
    void read();
  };

  controls.addEventListener("input", debounced(TYPING_MS, ask));
  fill(foot, loadingState());
  keepFresh(list, read);
  return Object.assign(h("div.stack", controls, list, foot), { ready: read() });
}

/** @param {string} noun @param {Record<string, string>} query */
function nothingFound(noun, { q, ...filters }) {
  if (Object.keys(filters).length > 0)
    return emptyState("book", "Nothing found", `No ${noun} pass these filters.`);
  return emptyState("book", "Nothing by that name", `No ${noun} match “${q}”.`);
}
