// The numbers of a set-up that a question can turn, offered in a game master's words.

import { ask, Problem } from "../core/api.js";
import { KNOB_VALUES } from "../core/facts.js";
import { capital } from "../core/format.js";
import { withoutUnnamed } from "../sheets/cost.js";
import { withPlaceholder } from "../ui/live.js";
import { asRequest, folded } from "./written.js";

/** @typedef {Api["KnobInfo"]} Knob */
/** @typedef {{knob?: string, from?: number, to?: number}} Axis */

const USUAL_VALUES = 8;

export class Knobs {
  /** @type {Knob[]} */
  items = [];

  /** @param {import("./written.js").Written} written */
  constructor(written) {
    this.written = written;
  }

  async read() {
    /** @type {Api["KnobList"]} */
    const { items } = await ask("/v1/setups/knobs", withoutUnnamed(asRequest(this.written)));
    this.items = items.map((knob) => ({
      ...knob,
      label: knob.owner ? `${knob.owner}: ${knob.label}` : capital(knob.label),
    }));
  }

  /** By its words or its name. With nothing typed, how many there are of the last foe. @param {string} [typed] */
  find(typed) {
    if (!typed) return this.items.findLast((knob) => knob.name.endsWith(".count"));
    return this.items.find((knob) => [knob.label, knob.name].some((name) => folded(name) === folded(typed)));
  }

  /** The server knows more ways to name one, so what is not found here goes as it was typed. @param {string} [typed] */
  nameOf(typed) {
    return this.find(typed)?.name ?? typed;
  }

  /** @param {import("../ui/fields.js").Fields} fields @param {string} label @param {boolean} [isOptional] */
  field(fields, label, isOptional) {
    const field = fields.text("knob", label, { suggest: () => this.items.map((knob) => knob.label) });
    return withPlaceholder(field, () => (isOptional ? "Nothing" : this.find()?.label));
  }

  /** The ends of a sweep: those typed, or else a few values around the present one. @param {Axis} axis */
  ends({ knob, from, to }) {
    const { value, low = 1, high = USUAL_VALUES } = this.find(knob) ?? {};
    const around = Math.max(low, (value ?? low) - USUAL_VALUES / 2);
    const start = from ?? (to === undefined ? around : low);
    const end = start + USUAL_VALUES - 1;
    return { from: start, to: to ?? (start < high ? Math.min(high, end) : end) };
  }
}

/** @param {{from: number, to: number}} ends @param {string} field where a fault is shown */
export function valuesBetween({ from, to }, field) {
  const length = to - from + 1;
  if (length < 1 || length > KNOB_VALUES)
    throw new Problem({ field, detail: `Give a number from ${from} to ${from + KNOB_VALUES - 1}.` });
  return Array.from({ length }, (_, step) => from + step);
}
