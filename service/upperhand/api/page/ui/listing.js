// A list of stored things, searched by name and read a page at a time.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { debounced } from "../core/pacing.js";
import { emptyState, errorState, loadingState } from "./blocks.js";
import { button } from "./buttons.js";

/** @typedef {import("../core/dom.js").Child} Child */

const PAGE_ITEMS = 30;
const TYPING_MS = 200;

/** @param {{path: string, noun: string, row: (item: any, refresh: () => unknown) => Child, empty: () => Child}} options */
export function listing({ path, noun, row, empty }) {
  const list = h("ul.listing");
  const foot = h("div.list-foot");
  const label = `Search ${noun} by name`;
  const search = h("input", { type: "search", "aria-label": label, placeholder: label, maxlength: 100 });
  let reading = new AbortController();

  /** @param {string} [after] */
  async function read(after) {
    reading.abort();
    reading = new AbortController();
    const { signal } = reading;
    const q = search.value.trim();
    try {
      /** @type {{items: object[], next: string | null}} */
      const { items, next } = await get(path, { query: { q, after, limit: PAGE_ITEMS }, signal });
      if (!after) fill(list);
      list.append(...items.map((item) => h("li", row(item, read))));
      const isEmpty = !list.hasChildNodes() && !next;
      search.hidden = isEmpty && !q;
      if (isEmpty)
        fill(foot, q ? emptyState("book", "Nothing by that name", `No ${noun} match “${q}”.`) : empty());
      else fill(foot, next && button("Show more", () => read(next)));
    } catch (error) {
      if (!signal.aborted)
        fill(
          foot,
          errorState(error, () => read(after)),
        );
    }
  }

  search.addEventListener(
    "input",
    debounced(TYPING_MS, () => read()),
  );
  fill(foot, loadingState());
  void read();
  return h("div.stack", search, list, foot);
}
