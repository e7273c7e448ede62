// Editors for the parts of a request that grow: lists, and maps by name.

import { controlsIn, fill, h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { button, iconButton } from "./buttons.js";
import { Fields } from "./fields.js";
import { reveal, standsFor } from "./form.js";
import { says } from "./live.js";
import { toast } from "./toast.js";

/** @typedef {import("../core/dom.js").Child} Child */

/** Tell the enclosing form of a change that no keystroke made. @param {Element} element */
export function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * Take an item out of its list and its element off the screen, and offer both back as they were.
 * @template Item
 * @param {Item[]} list @param {Item} item @param {HTMLElement} element @param {string} name
 */
export function removeWithUndo(list, item, element, name) {
  const index = list.indexOf(item);
  const parent = /** @type {HTMLElement} */ (element.parentElement);
  list.splice(index, 1);
  element.remove();
  announceChange(parent);
  const undo = () => {
    list.splice(index, 0, item);
    parent.insertBefore(element, parent.children[index] ?? null);
    announceChange(parent);
  };
  // A dialog covers the toast, and has its own way back.
  if (!parent.closest("dialog")) toast(`Removed ${name}.`, { undo });
}

/**
 * A list of objects, such as a sheet's attacks. `say` words one on a closed fold.
 * @param {Fields} fields @param {string} key
 * @param {{title: string, noun: string, blank: () => object, cells: (item: Fields) => Child,
 *   say?: (item: any) => string, ordered?: boolean}} options
 */
export function listRows(fields, key, { title, noun, blank, cells, say, ordered }) {
  /** @type {any[]} */
  const items = fields.get(key) ?? [];
  const save = () => fields.set(key, items.length ? items : undefined);
  const row = (/** @type {object} */ item) => {
    const own = new Fields(item, () => fields.at(key).pathOf(items.indexOf(item)));
    return standsFor(h("div.row.boxed", cells(own)), own.path);
  };
  const made = rowGroup({ title, noun, items, blank, row, save, ordered });
  says(made, () => items.map(say ?? ((item) => item.name ?? capital(noun))).join(" · "));
  return standsFor(made, () => fields.pathOf(key));
}

/**
 * A map from a name to a value, such as a sheet's skills. `cells` edits the row's `value`.
 * @param {Fields} fields @param {string} key
 * @param {{title: string, noun: string, blank: () => unknown, cells: (row: Fields, name: HTMLElement) => Child,
 *   suggest?: readonly string[], boxed?: boolean, say?: (name: string, value: any) => string}} options
 */
export function namedRows(fields, key, { title, noun, blank, cells, suggest, boxed, say }) {
  const items = Object.entries(fields.get(key) ?? {}).map(([name, value]) => ({ name: name.trim(), value }));
  /** @type {WeakMap<object, HTMLInputElement | null>} */
  const nameInputs = new WeakMap();
  const judge = () => {
    const seen = new Set();
    for (const item of items) {
      const folded = (item.name ?? "").toLowerCase();
      const repeat = seen.has(folded) ? `${item.name} is here twice. Rename or remove one.` : "";
      nameInputs.get(item)?.setCustomValidity(folded ? repeat : `Name this ${noun}, or remove it.`);
      seen.add(folded);
    }
  };
  // A row with no name, or with another's, is kept under a padded one: it is marked, and outlives a redraw.
  const save = () => {
    const byName = new Map();
    for (const item of items) {
      let name = item.name ?? "";
      while (byName.has(name)) name += " ";
      byName.set(name, item.value ?? (boxed ? {} : null));
    }
    fields.set(key, items.length ? Object.fromEntries(byName) : undefined);
    judge();
  };
  const row = (/** @type {(typeof items)[number]} */ item) => {
    const own = new Fields(item);
    // The API names a fault in either the name or the value by the same path.
    own.pathOf = () => fields.at(key).pathOf(item.name ?? "");
    const name = own.text("name", capital(noun), {
      bare: !boxed,
      placeholder: boxed ? "" : capital(noun),
      suggest,
    });
    nameInputs.set(item, name.querySelector("input"));
    const made = h("div.row", { class: boxed ? "boxed" : "pair", oninput: save }, cells(own, name));
    return standsFor(made, () => own.pathOf("name"));
  };
  const made = rowGroup({ title, noun, items, blank: () => ({ name: "", value: blank() }), row, save });
  judge();
  const said = (/** @type {(typeof items)[number]} */ { name, value }) =>
    say?.(name, value) ?? [name, typeof value === "object" ? "" : value].join(" ").trim();
  says(made, () => items.map(said).join(" · "));
  return standsFor(made, () => fields.pathOf(key));
}

/**
 * Buttons that move an item up and down its list, and its element with it.
 * @template Item
 * @param {Item[]} items @param {Item} item @param {Element} element @param {string} noun @param {() => void} changed
 */
export function moveButtons(items, item, element, noun, changed) {
  return /** @type {const} */ (["up", "down"]).map((way) =>
    iconButton(way, `Move this ${noun} ${way}`, () => {
      // The neighbour is what moves, so that the focus stays on this button.
      const neighbour = way === "up" ? element.previousElementSibling : element.nextElementSibling;
      if (!neighbour) return;
      const index = items.indexOf(item);
      items.splice(index + (way === "up" ? -1 : 1), 0, ...items.splice(index, 1));
      element[way === "up" ? "after" : "before"](neighbour);
      changed();
    }),
  );
}

/**
 * @template {object} Item
 * @param {{title: string, noun: string, items: Item[], blank: () => Item, row: (item: Item) => HTMLElement,
 *   save: () => void, ordered?: boolean}} options
 */
function rowGroup({ title, noun, items, blank, row, save, ordered }) {
  const changed = () => announceChange(rows);
  const rows = h("div.rows", { oninput: (/** @type {Event} */ { target }) => target === rows && save() });
  const removable = (/** @type {Item} */ item) => {
    const made = row(item);
    const drop = () => {
      removeWithUndo(items, item, made, Object(item).name || `the ${noun}`);
      adder.focus();
    };
    const remover = iconButton("close", `Remove this ${noun}`, drop, { once: true });
    made.append(
      ordered ? h("div.row-tools", moveButtons(items, item, made, noun, changed), remover) : remover,
    );
    return made;
  };
  const add = () => {
    const item = blank();
    items.push(item);
    reveal(controlsIn(rows.appendChild(removable(item)))[0], "nearest");
    changed();
  };
  const adder = button("Add", add, { icon: "plus", kind: "quiet", name: `Add ${noun}` });
  fill(rows, items.map(removable));
  return h(
    "div.row-group",
    { role: "group", "aria-label": title },
    h("div.group-head", h("span", title), adder),
    rows,
  );
}
