// Editors for the parts of a request that grow: lists, and maps by name.

import { controlsIn, fill, h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { button, iconButton } from "./buttons.js";
import { Fields } from "./fields.js";
import { standsFor } from "./form.js";

/** @typedef {import("../core/dom.js").Child} Child */

/** Tell the enclosing form of a change that no keystroke made. @param {Element} element */
export function announceChange(element) {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * A list of objects, such as a sheet's attacks.
 * @param {Fields} fields @param {string} key
 * @param {{title: string, noun: string, blank: () => object, cells: (item: Fields) => Child}} options
 */
export function listRows(fields, key, { title, noun, blank, cells }) {
  /** @type {object[]} */
  const items = fields.get(key) ?? [];
  const save = () => fields.set(key, items.length ? items : undefined);
  const row = (/** @type {object} */ item) => {
    const own = new Fields(item, () => fields.at(key).pathOf(items.indexOf(item)));
    return standsFor(h("div.row.boxed", cells(own)), own.path);
  };
  return standsFor(rowGroup({ title, noun, items, blank, row, save }), () => fields.pathOf(key));
}

/**
 * A map from a name to a value, such as a sheet's skills. `cells` edits the row's `value`.
 * @param {Fields} fields @param {string} key
 * @param {{title: string, noun: string, blank: () => unknown, cells: (row: Fields, name: HTMLElement) => Child,
 *   suggest?: readonly string[], boxed?: boolean}} options
 */
export function namedRows(fields, key, { title, noun, blank, cells, suggest, boxed }) {
  const items = Object.entries(fields.get(key) ?? {}).map(([name, value]) => ({ name, value }));
  /** @type {WeakMap<object, HTMLInputElement | null>} */
  const nameInputs = new WeakMap();
  const save = () => {
    const named = items.filter((item) => item.name);
    fields.set(
      key,
      named.length ? Object.fromEntries(named.map((item) => [item.name, item.value])) : undefined,
    );
    for (const item of items) {
      const isRepeat = item.name && named.find((other) => other.name === item.name) !== item;
      nameInputs.get(item)?.setCustomValidity(isRepeat ? `${item.name} is here twice. Remove one.` : "");
    }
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
  return standsFor(made, () => fields.pathOf(key));
}

/**
 * @template {object} Item
 * @param {{title: string, noun: string, items: Item[], blank: () => Item, row: (item: Item) => HTMLElement,
 *   save: () => void}} options
 */
function rowGroup({ title, noun, items, blank, row, save }) {
  const rows = h("div.rows");
  const changed = () => {
    save();
    announceChange(rows);
  };
  const removable = (/** @type {Item} */ item) => {
    const made = row(item);
    const drop = () => {
      items.splice(items.indexOf(item), 1);
      made.remove();
      adder.focus();
      changed();
    };
    made.append(iconButton("close", `Remove this ${noun}`, drop));
    return made;
  };
  const add = () => {
    const item = blank();
    items.push(item);
    controlsIn(rows.appendChild(removable(item)))[0].focus();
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
