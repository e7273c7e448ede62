// The keys that links to a contest carry: making one, naming it and taking it back.

import { get, post, remove } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { when } from "../core/format.js";
import { me, ROLES } from "../core/session.js";
import { notice } from "../ui/blocks.js";
import { button } from "../ui/buttons.js";
import { linkBox } from "../ui/files.js";
import { castOf } from "./cast.js";

const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** `made` shows the newest link, which is never shown again, and `given` lists the keys. @param {Api["State"]} state */
export function keyRing(state) {
  const cast = castOf(state);
  const [made, given] = [h("div"), h("ul.listing")];
  const roleOf = (/** @type {Api["Caller"]} */ token) =>
    [ROLES[token.role], token.contestants?.map(cast.name).join(", ")].filter(Boolean).join(": ");
  const nameOf = (/** @type {Api["Caller"]} */ token) => token.name ?? roleOf(token);
  let newest = "";

  /** @param {string} contest its path */
  async function list(contest) {
    const row = (/** @type {Api["Caller"]} */ token) => {
      const revoke = async () => {
        await remove(`${contest}/tokens/${token.id}`);
        if (token.id === newest) fill(made);
        await list(contest);
      };
      const facts = [token.name && roleOf(token), token.created && when(token.created)];
      return h(
        "li",
        h("div.what", h("strong", nameOf(token)), h("small", facts.filter(Boolean).join(" · "))),
        token.id !== me()?.id && button("Revoke", revoke, { kind: "quiet", name: `Revoke ${nameOf(token)}` }),
      );
    };
    refill(given, (await get(`${contest}/tokens`)).items.map(row));
  }

  /** @param {string} contest @param {object} request @param {(key: string) => string} link @param {string} [label] */
  async function issue(contest, request, link, label) {
    /** @type {Api["IssuedToken"]} */
    const token = await post(`${contest}/tokens`, request);
    newest = token.id;
    fill(made, linkBox(label ?? `Link for ${nameOf(token)}`, link(token.token)));
    made.querySelector("input")?.focus();
    await list(contest);
  }
  return { made, given, list, issue };
}

/** What someone should know before they hand a link on. @param {Api["State"]} state */
export function linkWarnings(state) {
  const hidden = new Set(state.contestants.filter((each) => each.hidden).map((each) => each.name));
  const late = new Set(
    state.contestants.filter((each) => each.arrives && !each.hidden && !each.unseen).map((each) => each.name),
  );
  return [
    LOOPBACK.test(location.hostname) &&
      notice([
        `These links hold the address ${location.hostname}, so they open on this computer only. For others, serve with `,
        h("code", "--host 0.0.0.0"),
        " and open this page by the computer's network address.",
      ]),
    hidden.size > 0 &&
      notice(
        `Hidden sheets: ${[...hidden].join(", ")}. Players and spectators will not see them, nor odds that would give them away. Whoever signs in as a game master will.`,
      ),
    late.size > 0 && notice(`Everyone sees who is yet to come, and in which round: ${[...late].join(", ")}.`),
  ];
}
