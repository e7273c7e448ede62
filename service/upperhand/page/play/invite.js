// Links for players, spectators and other game masters.

import { h } from "../core/dom.js";
import { isOwner, linkTo, ROLES } from "../core/session.js";
import { castOf } from "../table/cast.js";
import { keyRing, linkWarnings } from "../table/keys.js";
import { submitButton } from "../ui/buttons.js";
import { formDialog, openDialog } from "../ui/dialog.js";
import { Fields } from "../ui/fields.js";
import { form, standsFor } from "../ui/form.js";

/** @param {import("./feed.js").LiveContest} contest */
export async function inviteDialog({ state, path }) {
  const cast = castOf(state);
  const keys = keyRing(state);
  const ids = state.contestants.map((each) => each.id);
  /** @type {{role: string, name?: string, table_rolls?: boolean}} */
  const wanted = { role: "player" };
  const fields = new Fields(wanted);
  const seats = new Fields([]);
  const submit = () => {
    const { role, name } = wanted;
    const contestants = ids.filter((_, seat) => seats.get(seat));
    const request =
      role === "player" ? { ...wanted, contestants } : { role, name, read_only: role === "spectator" };
    const issue = () => keys.issue(path, request, (key) => linkTo("", { key }));
    const hidden = state.contestants.filter((each) => each.hidden && contestants.includes(each.id));
    if (role !== "player" || hidden.length === 0) return issue();
    const names = hidden.map((each) => cast.name(each.id)).join(", ");
    formDialog(
      { title: "Hand over a hidden sheet?", action: "Hand it over", submit: issue },
      h("p", `Whoever opens this link will see and play ${names}.`),
    );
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
  const name = fields.text("name", "Whose link", { hint: "to tell it from the others" });
  await keys.list(path);
  openDialog(
    "Invite to the table",
    form(submit, role, playing, name, h("div.actions", submitButton("Make a link", { icon: "link" }))),
    keys.made,
    linkWarnings(state),
    keys.given,
  );
}
