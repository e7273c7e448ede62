// The pieces that every screen is made of.

import { Problem } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { capital, messageOf, reason } from "../core/format.js";
import { button, linkButton } from "./buttons.js";
import { icon } from "./icons.js";
import { saidIn } from "./live.js";

/** @typedef {import("../core/dom.js").Child} Child */

const SIDE_COLORS = 6;

/** Props that tint an element in a side's colour. @param {number} index */
export const tint = (index) => ({ style: { "--side": `var(--side-${index % SIDE_COLORS})` } });

/** @param {{kicker?: Child, title: string, note?: Child}} heading @param {Child[]} actions */
export function pageHead({ kicker, title, note }, ...actions) {
  return h(
    "header.page-head",
    h("div", kicker && h("p.kicker", kicker), h("h1", { tabindex: -1 }, title), note && h("p.muted", note)),
    h("div.actions", actions),
  );
}

/** @param {string} title @param {Child[]} children */
export const panel = (title, ...children) => h("section.panel", h("h2", title), children);

/** A panel of bars whose notes stand under their figures, in step with its neighbour. @type {typeof panel} */
export const stackedPanel = (title, ...children) => h("section.panel.stacked", h("h2", title), children);

/**
 * While it is closed it shows every control in it that is not at its default, so nothing unseen decides a result.
 * @param {string} summary @param {Child[]} children
 */
export function fold(summary, ...children) {
  const body = h("div.stack", children);
  const note = h("small.folded");
  const oninput = () => fill(note, saidIn(body).join(" · "));
  oninput();
  return h("details.fold", { oninput, ontoggle: oninput }, h("summary", h("span", summary), " ", note), body);
}

/** @param {string} text @param {"good" | "warn" | "bad"} [tone] */
export const badge = (text, tone) => h("span.badge", { class: tone }, text);

/** @param {Child} text @param {"warn" | "bad"} [tone] */
export const notice = (text, tone = "warn") =>
  h("div.notice", { class: tone }, icon("alert"), h("div", text));

/** @param {readonly string[]} texts */
export const warnings = (texts) =>
  texts.map((detail) => reason({ detail })).map((text) => text && notice(text));

/** What the server took a set-up to mean. @param {readonly string[]} [texts] */
export const takenAsMeant = (texts = []) =>
  texts.length > 0 &&
  fold(
    `Taken as meant (${texts.length})`,
    texts.map((text) => h("p", text)),
  );

/** @param {import("./icons.js").IconName} picture @param {string} title @param {Child} text @param {Child[]} actions */
export function emptyState(picture, title, text, ...actions) {
  return h("div.empty", icon(picture), h("p.title", title), h("p.muted", text), h("div.actions", actions));
}

/** @param {unknown} error @param {() => unknown} retry */
export function errorState(error, retry) {
  const isGone = error instanceof Problem && error.status === 404;
  const title = isGone ? "That is not here" : "That did not load";
  const again = isGone ? linkButton("Back to the start", "/") : button("Try again", retry);
  return h("div", { role: "alert" }, emptyState("alert", title, capital(messageOf(error)), again));
}

export function loadingState(label = "Loading") {
  return h("div.loading", { role: "status" }, icon("die"), h("span", `${label}…`));
}

/** A table whose first cell names its row. @param {string} name @param {string[]} heads @param {Child[][]} rows */
export function dataTable(name, heads, rows) {
  const row = (/** @type {Child[]} */ [first, ...rest]) =>
    h(
      "tr",
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", cell)),
    );
  return h(
    "div.scroller",
    { tabindex: 0, role: "group", "aria-label": name },
    h(
      "table.data",
      h(
        "thead",
        h(
          "tr",
          heads.map((head) => h("th", { scope: "col" }, head)),
        ),
      ),
      h("tbody", rows.map(row)),
    ),
  );
}
