// Links for players, spectators and other game masters, and the way to take one back.

import { get, post, remove } from "../core/api.js";
import { fill, h, refill } from "../core/dom.js";
import { when } from "../core/format.js";
import { isOwner, linkTo, me, ROLES } from "../core/session.js";
import { castOf } from "../table/cast.js";
import { notice } from "../ui/blocks.js";
import { button, submitButton } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";
import { linkBox } from "../ui/files.js";
import { form, standsFor } from "../ui/form.js";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

/** @param {import("./feed.js").LiveContest} contest */
export async function inviteDialog(contest) {
  const cast = castOf(contest.state);
  const tokens = `${contest.path}/tokens`;
  const ids = contest.state.contestants.map((each) => each.id);
  /** @type {{role: string, table_rolls?: boolean}} */
  const wanted = { role: "player" };
  const fields = new Fields(wanted);
  const seats = new Fields([true]);
  const [made, given] = [h("div"), h("ul.listing")];
  const nameOf = (/** @type {Api["Caller"]} */ token) =>
    [ROLES[token.role], token.contestants?.map(cast.name).join(", ")].filter(Boolean).join(": ");

  const list = async () => {
    /** @type {{items: Api["Caller"][]}} */
    const { items } = await get(tokens);
    const row = (/** @type {Api["Caller"]} */ token) => {
      const revoke = async () => {
        await remove(`${tokens}/${token.id}`);
        fill(made);
        await list();
      };
      const what = h(
        "div.what",
        h("strong", nameOf(token)),
        token.created && h("small", when(token.created)),
      );
      return h(
        "li",
        what,
        token.id !== me()?.id && button("Revoke", revoke, { kind: "quiet", name: `Revoke ${nameOf(token)}` }),
      );
    };
    refill(given, items.map(row));
  };
  const submit = async () => {
    const { role } = wanted;
    const contestants = ids.filter((_, seat) => seats.get(seat));
    /** @type {Api["IssuedToken"]} */
    const token = await post(
      tokens,
      role === "player" ? { ...wanted, contestants } : { role, read_only: role === "spectator" },
    );
    fill(made, linkBox(`Link for ${nameOf(token)}`, linkTo("", { key: token.token })));
    made.querySelector("input")?.focus();
    await list();
  };

  const roles = /** @type {const} */ (["player", "spectator", "gm"]).filter(
    (role) => role !== "gm" || isOwner(),
  );
  const role = fields.choice(
    "role",
    "For a",
    roles.map((each) => [each, ROLES[each]]),
  );
  const who = h(
    "fieldset.choice",
    h("legend", "Who plays"),
    h(
      "div.options",
      ids.map((id, seat) => seats.check(seat, cast.name(id))),
    ),
  );
  const playing = h(
    "div.stack",
    standsFor(who, () => "contestants"),
    fields.check("table_rolls", "May enter their own dice"),
  );
  role.addEventListener("change", () => (playing.hidden = wanted.role !== "player"));
  await list();
  openDialog(
    "Invite to the table",
    form(submit, role, playing, h("div.actions", submitButton("Make a link", { icon: "link" }))),
    made,
    LOOPBACK.includes(location.hostname) &&
      notice([
        "These links open on this computer only. For phones, serve with ",
        h("code", "--host 0.0.0.0"),
        " and open this page by the computer's network address.",
      ]),
    given,
  );
}
