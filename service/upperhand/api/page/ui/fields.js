// Labelled controls that edit a request's JSON in place.

import { h, uniqueId } from "../core/dom.js";
import { standsFor } from "./form.js";

/** @typedef {string | number} Key */
/** @typedef {{placeholder?: Key, suggest?: readonly string[], required?: boolean, bare?: boolean, hint?: string}} Extras */
/** @typedef {readonly [value: string, label: string, note?: string]} Option */

/** One object in a request. An empty control leaves its key out, so that the server's default holds. */
export class Fields {
  /** @param {any} root @param {() => string} [path] where the API finds this object @param {Key[]} [steps] */
  constructor(root, path = () => "", steps = []) {
    this.root = root;
    this.path = path;
    this.steps = steps;
  }

  /** The object under `key`, which is made when something is first written to it. @param {Key} key */
  at(key) {
    return new Fields(this.root, () => this.pathOf(key), [...this.steps, key]);
  }

  /** @param {Key} key */
  pathOf(key) {
    return typeof key === "number" ? `${this.path()}[${key}]` : [this.path(), key].filter(Boolean).join(".");
  }

  /** @param {Key} key @returns {any} */
  get(key) {
    return [...this.steps, key].reduce((object, step) => object?.[step], this.root);
  }

  /** @param {Key} key @param {unknown} value */
  set(key, value) {
    const object = this.steps.reduce((outer, step) => (outer[step] ??= {}), this.root);
    if (value === undefined || value === "") delete object[key];
    else object[key] = value;
  }

  /** @param {Key} key @param {string} label @param {Extras} [extras] */
  text(key, label, extras = {}) {
    return this.#input(key, label, { type: "text" }, (text) => text.trim(), extras);
  }

  /** @param {Key} key @param {string} label @param {Extras} [extras] */
  number(key, label, extras = {}) {
    return this.#input(key, label, { type: "number", step: "any" }, (text) => text && Number(text), extras);
  }

  /** A list, typed with commas. @param {Key} key @param {string} label @param {Extras} [extras] */
  list(key, label, extras = {}) {
    const read = (/** @type {string} */ text) => {
      const items = text.split(",").map((item) => item.trim());
      return items.some(Boolean) ? items.filter(Boolean) : undefined;
    };
    return this.#input(key, label, { type: "text" }, read, extras);
  }

  /** What the table's dice showed, such as `3 5 2`, or a card. @param {Key} key @param {string} label @param {Extras} [extras] */
  roll(key, label, extras = {}) {
    const read = (/** @type {string} */ text) => {
      const faces = text.split(/[\s,]+/).filter(Boolean);
      return faces.length > 1 ? faces : faces[0];
    };
    return this.#input(key, label, { type: "text" }, read, extras);
  }

  /** @param {Key} key @param {string} label @param {readonly Option[]} options @param {Extras} [extras] */
  select(key, label, options, extras = {}) {
    const now = String(this.get(key) ?? options[0][0]);
    // A value from a file that is none of the options must stay in sight, or its error would make no sense.
    const all = options.some(([value]) => value === now) ? options : [...options, [now, now]];
    const select = h(
      "select",
      { oninput: () => this.set(key, select.value) },
      all.map(([value, text]) => h("option", { value, selected: value === now }, text)),
    );
    return this.#labelled(key, label, select, extras);
  }

  /** One of a few, all in sight. @param {Key} key @param {string} label @param {readonly Option[]} options */
  choice(key, label, options) {
    const name = uniqueId();
    const radio = (/** @type {Option} */ [value, text, note]) => {
      const checked = value === String(this.get(key) ?? "");
      const input = h("input", { type: "radio", name, checked, oninput: () => this.set(key, value) });
      return h("label.option", input, h("span", text, note && h("small", note)));
    };
    const group = h("fieldset.choice", h("legend", label), h("div.options", options.map(radio)));
    return standsFor(group, () => this.pathOf(key));
  }

  /** `usual` is what the server takes when nothing is said. @param {Key} key @param {string} label */
  check(key, label, usual = false) {
    const oninput = () => this.set(key, box.checked === usual ? undefined : box.checked);
    const box = h("input", { type: "checkbox", checked: Boolean(this.get(key) ?? usual), oninput });
    return standsFor(h("div.field.check", h("label", box, label)), () => this.pathOf(key));
  }

  /**
   * @param {Key} key @param {string} label @param {import("../core/dom.js").Props} props
   * @param {(text: string) => unknown} read @param {Extras} extras
   */
  #input(key, label, props, read, extras) {
    const { placeholder, required, suggest } = extras;
    const value = [this.get(key) ?? []].flat().join(", ");
    const oninput = () => this.set(key, read(input.value));
    const input = h("input", props, { value, placeholder, required, autocomplete: "off", oninput });
    const field = this.#labelled(key, label, input, extras);
    if (suggest) {
      const list = h(
        "datalist",
        { id: uniqueId() },
        suggest.map((value) => h("option", { value })),
      );
      input.setAttribute("list", list.id);
      field.append(list);
    }
    return field;
  }

  /** @param {Key} key @param {string} label @param {HTMLElement} control @param {Extras} extras */
  #labelled(key, label, control, { bare, hint }) {
    control.id = uniqueId();
    const caption = h(
      "label",
      { for: control.id, class: bare && "unseen" },
      label,
      hint && [" ", h("small", hint)],
    );
    return standsFor(h("div.field", caption, control), () => this.pathOf(key));
  }
}

/** Options that are their own labels. @param {readonly string[]} values @returns {Option[]} */
export const plainOptions = (values) => values.map((value) => [value, value]);
