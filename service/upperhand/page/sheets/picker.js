// A dialog that picks a stored character.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { when } from "../core/format.js";
import { emptyState } from "../ui/blocks.js";
import { button, linkButton } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { listing } from "../ui/listing.js";

/** @param {(character: Api["CharacterState"]) => void} take */
export function pickCharacter(take) {
  const row = (/** @type {Api["Entry"]} */ { id, name, created }) => {
    const pick = async () => {
      const character = await get(`/v1/characters/${id}`);
      dialog.close();
      take(character);
    };
    return [
      h("div.what", h("strong", name), h("small", when(created))),
      button("Add", pick, { name: `Add ${name}` }),
    ];
  };
  const empty = () =>
    emptyState(
      "person",
      "No stored characters yet",
      "Characters keep their wounds and growth from one contest to the next.",
      linkButton("Create one", "/characters/new"),
    );
  const dialog = openDialog(
    "Add a stored character",
    listing({ path: "/v1/characters", noun: "characters", row, empty }),
  );
}
