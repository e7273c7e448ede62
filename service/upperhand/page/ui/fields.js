// Labelled controls that edit a request's JSON in place.

import { fill, h, uniqueId } from "../core/dom.js";
import { standsFor } from "./form.js";
import { live, says } from "./live.js";
import { readNumber } from "./numbers.js";

/** @typedef {string | number} Key */
/**
 * `suggest` may be a function, to follow what is typed elsewhere. `say` words the value on a closed fold.
 * @typedef {object} Extras
 * @property {Key} [placeholder]
 * @property {readonly string[] | (() => readonly string[])} [suggest]
 * @property {boolean} [required]
 * @property {boolean} [bare] the label is for screen readers alone
 * @property {string} [hint]
 * @property {(shown: string) => string} [say]
 */
/**
 * A `signed` number, or one that may be one of some `words`, gets a phone's whole keyboard.
 * @typedef {Extras & {signed?: boolean, fraction?: boolean, percent?: boolean, words?: readonly string[]}} NumberExtras
 */
/** @typedef {readonly [value: string, label: string, note?: string]} Option */
/** What a control's text means, or why it means nothing. @typedef {{value: unknown, fault?: string}} Reading */

/** One object in a request. An empty control leaves its key out, so that the server's default holds. */
export class Fields {
  /** @param {any} root @param {() => string} [path] where the API finds this object @param {Key[]} [steps] */
  constructor(root, path = () => "", steps = []) {
    this.root = root;
    this.path = path;
    this.steps = steps;
  }

  /** The object under `key`, which is there only while something is written in it. @param {Key} key */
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
    const last = this.steps.at(-1);
    if (typeof last === "string" && !Object.keys(object).length)
      new Fields(this.root, this.path, this.steps.slice(0, -1)).set(last, undefined);
  }

  /** @param {Key} key @param {string} label @param {Extras} [extras] */
  text(key, label, extras = {}) {
    return this.#input(key, label, (value) => ({ value }), extras);
  }

  /** What is no number stays as it was typed, and is marked. @param {Key} key @param {string} label @param {NumberExtras} [extras] */
  number(key, label, extras = {}) {
    const { signed, fraction, words = [] } = extras;
    const wanted = [fraction ? "a number" : "a whole number", ...words.map((word) => `“${word}”`)];
    const read = (/** @type {string} */ text) => {
      const value = readNumber(text, extras) ?? words.find((word) => word === text.toLowerCase());
      return value === undefined ? { value: text, fault: `Write ${wanted.join(" or ")}.` } : { value };
    };
    const keyboard = signed || words.length ? undefined : fraction ? "decimal" : "numeric";
    return this.#input(key, label, read, extras, keyboard);
  }

  /** A list, typed with commas. A `lone` item is sent as it is. @param {Key} key @param {string} label @param {Extras & {lone?: boolean}} [extras] */
  list(key, label, extras = {}) {
    const read = (/** @type {string} */ text) => {
      const items = text.split(",").flatMap((item) => item.trim() || []);
      return { value: items.length > Number(extras.lone ?? 0) ? items : items.at(0) };
    };
    return this.#input(key, label, read, extras);
  }

  /**
   * `options` may be a function, to follow what is typed elsewhere.
   * @param {Key} key @param {string} label @param {readonly Option[] | (() => readonly Option[])} options @param {Extras} [extras]
   */
  select(key, label, options, extras = {}) {
    const select = h("select", { oninput: () => this.set(key, select.value) });
    let drawn = "";
    const draw = () => {
      const offered = typeof options === "function" ? options() : options;
      const now = String(this.get(key) ?? offered[0]?.[0] ?? "");
      // A value that is none of the options must stay in sight, or its error would make no sense.
      const all = offered.some(([value]) => value === now) ? offered : [...offered, [now, now]];
      if (drawn !== JSON.stringify(all))
        fill(
          select,
          all.map(([value, text]) => h("option", { value }, text)),
        );
      drawn = JSON.stringify(all);
      select.value = now;
    };
    if (typeof options === "function") live(select, draw);
    else draw();
    const shown = () => (select.selectedIndex > 0 ? select.selectedOptions[0].text : "");
    return this.#labelled(key, label, select, extras, shown);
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
    says(group, () => options.slice(1).find(([value]) => value === this.get(key))?.[1]);
    return standsFor(group, () => this.pathOf(key));
  }

  /** Yes, no, or left to the server, which `unsaid` words. @param {Key} key @param {string} label @param {string} unsaid */
  either(key, label, unsaid) {
    const oninput = () => this.set(key, select.value ? select.value === "true" : undefined);
    const options = Object.entries({ "": unsaid, true: "Yes", false: "No" });
    const select = h(
      "select",
      { oninput },
      options.map(([value, text]) => h("option", { value }, text)),
    );
    select.value = String(this.get(key) ?? "");
    const say = (/** @type {string} */ shown) => (shown === "Yes" ? label : `${label}: no`);
    const shown = () => (select.value ? select.selectedOptions[0].text : "");
    return this.#labelled(key, label, select, { say }, shown);
  }

  /** `usual` is what the server takes when nothing is said. @param {Key} key @param {string} label */
  check(key, label, usual = false) {
    const oninput = () => this.set(key, box.checked === usual ? undefined : box.checked);
    const box = h("input", { type: "checkbox", checked: Boolean(this.get(key) ?? usual), oninput });
    const field = h("div.field.check", h("label", box, label));
    says(field, () => box.checked !== usual && (usual ? `${label}: no` : label));
    return standsFor(field, () => this.pathOf(key));
  }

  /**
   * @param {Key} key @param {string} label @param {(text: string) => Reading} read @param {Extras} extras
   * @param {string} [inputmode]
   */
  #input(key, label, read, extras, inputmode) {
    const { placeholder, required, suggest } = extras;
    const judge = () => {
      const text = input.value.trim();
      const { value, fault } = text ? read(text) : { value: undefined, fault: required && "Fill this in." };
      input.setCustomValidity(fault || "");
      return value;
    };
    const value = [this.get(key) ?? []].flat().join(", ");
    const oninput = () => this.set(key, judge());
    const props = { type: "text", inputmode, value, placeholder, required, autocomplete: "off", oninput };
    const input = h("input", props);
    judge();
    const field = this.#labelled(key, label, input, extras, () => input.value.trim());
    if (suggest) field.append(suggestions(input, suggest));
    return field;
  }

  /** @param {Key} key @param {string} label @param {HTMLElement} control @param {Extras} extras @param {() => string} shown */
  #labelled(key, label, control, { bare, hint, say }, shown) {
    control.id = uniqueId();
    const caption = h(
      "label",
      { for: control.id, class: bare && "unseen" },
      label,
      hint && [" ", h("small", hint)],
    );
    const field = h("div.field", caption, control);
    says(field, () => shown() && (say ? say(shown()) : `${label}: ${shown()}`));
    return standsFor(field, () => this.pathOf(key));
  }
}

/** Options that are their own labels. @param {readonly string[]} values @returns {Option[]} */
export const plainOptions = (values) => values.map((value) => [value, value]);

/** @param {HTMLInputElement} input @param {NonNullable<Extras["suggest"]>} suggest */
function suggestions(input, suggest) {
  const list = h("datalist", { id: uniqueId() });
  const draw = () =>
    fill(
      list,
      [...new Set(typeof suggest === "function" ? suggest() : suggest)].map((value) =>
        h("option", { value }),
      ),
    );
  input.setAttribute("list", list.id);
  input.addEventListener("focus", draw);
  return list;
}
