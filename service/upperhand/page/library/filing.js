// How a contest is filed: its name, its tags, and what it was copied from.

import { get, getAll, patch, Problem } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { keepShown, lookNowAndThen, refreshSaid } from "../core/said.js";
import { isGm, isInCharge, isOwner } from "../core/session.js";
import { badge, notice, pageHead } from "../ui/blocks.js";
import { iconButton } from "../ui/buttons.js";
import { formDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";

/** @typedef {import("../core/dom.js").Child} Child */

const ORIGINS = { fork: "Fork", import: "Import", share: "Shared trial", copy: "Copy" };

/** @param {AbortSignal} [signal] @returns {Promise<string[]>} */
export const allTags = async (signal) => (await getAll("/v1/tags", { signal })).map((each) => each.tag);

/** An owner can follow each mark: to the original, or to the contests with that tag. @param {Api["ContestSummary"]} contest */
export function filingMarks({ tags = [], origin_kind, origin_at, origin_path }) {
  const origin =
    origin_kind && ORIGINS[origin_kind] + (origin_kind === "fork" ? ` at event ${origin_at}` : "");
  const original = origin_path && `#/replay/${origin_path.replace("/v1/", "")}?at=${origin_at}`;
  const tag = (/** @type {string} */ name) =>
    isOwner()
      ? h("a.badge", { href: `#/library/contests?${new URLSearchParams({ tag: name })}` }, name)
      : badge(name);
  return [
    origin &&
      (isOwner() && original
        ? h(
            "a.badge.warn",
            { href: original, title: "See the original", "aria-label": `${origin}: see the original` },
            origin,
          )
        : badge(origin, "warn")),
    tags.map(tag),
  ];
}

/** Only what changed is sent. @param {Api["ContestSummary"]} contest */
export async function filingDialog({ id, name, tags = [] }) {
  /** @type {{name?: string, tags?: string[]}} */
  const typed = { name: name ?? undefined, tags };
  const fields = new Fields(typed);
  const submit = async () => {
    const now = typed.tags ?? [];
    const change = {
      name: typed.name === name ? undefined : typed.name,
      add_tags: now.filter((tag) => !tags.includes(tag)),
      remove_tags: tags.filter((tag) => !now.includes(tag)),
    };
    if (!change.name && !change.add_tags.length && !change.remove_tags.length) return;
    await patch(`/v1/contests/${id}`, change).catch((error) => {
      if (error instanceof Problem)
        error.faults = error.faults.map(({ field, detail }) => ({
          field: field.replace(/^add_tags.*/, "tags"),
          detail: detail.replace(`${field}: `, ""),
        }));
      throw error;
    });
  };
  const suggest = isOwner() ? await allTags() : undefined;
  formDialog(
    { title: "Name and tags", action: "Save", submit },
    fields.text("name", "Name", { required: name !== null }),
    fields.list("tags", "Tags", { hint: "with commas", placeholder: "Winter campaign, Session 4", suggest }),
  );
}

/**
 * The head of a contest's screen. A game master sees how it is filed, and can change that.
 * @param {{state: Api["State"], kicker: Child, note?: Child, signal: AbortSignal}} heading @param {Child[]} actions
 */
export async function filedHead({ state, kicker, note, signal }, ...actions) {
  const element = h("div");
  const path = `/v1/contests/${state.id}`;
  /** @returns {Promise<{name: string | null, filed?: Api["ContestSummary"]}>} */
  const read = async () => {
    if (!isGm()) return { name: (await get(path, { signal })).name };
    // The head stays as it is, buttons and all, while play goes on.
    const filed = { ...(await get(`${path}/summary`, { signal })), version: 0 };
    return { name: filed.name, filed };
  };
  const draw = (/** @type {Awaited<ReturnType<typeof read>>} */ { name, filed }) => {
    const title = name ?? "Unnamed contest";
    const edit = filed && isInCharge() && iconButton("edit", "Name and tags", () => filingDialog(filed));
    const head = pageHead({ kicker, title, note }, actions);
    const heading = head.querySelector("h1");
    const line = h("div.title-line");
    heading?.replaceWith(line);
    fill(line, heading, edit);
    head.firstElementChild?.append(h("div.badges.filed", filed && filingMarks(filed)));
    refill(element, head);
    // Someone else may have renamed it, and the recap has the name too.
    refreshSaid();
  };
  lookNowAndThen(await keepShown(element, read, draw), signal);
  const until = state.unproved_until;
  const doubt = `The rolls up to event ${until} are unproved: they were imported without the secret that they came from.`;
  return [element, until && h("div", { role: "note" }, notice(doubt))];
}
