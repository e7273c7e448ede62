// Taking a stored character to another world.

import { get, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { worldOptions } from "../sheets/world-form.js";

const PLAIN = "plain rules";
/** A world that names no ruleset belongs to the one whose parts it has. */
const PARTS = {
  dice: ["groups", "roles", "skills", "dice"],
  cards: ["power_kinds", "powers", "drawbacks", "max_powers", "max_power_level", "power_costs", "deck"],
};

/** @param {Api["WorldCopy"]} copy */
const isPlain = ({ id, world }) => !id && Object.keys(world).every((key) => key === "ruleset");

/** @param {Api["WorldCopy"]} copy */
export const worldName = (copy) => copy.world.name ?? (isPlain(copy) ? "Plain rules" : "An unnamed world");

/** No world is chosen at first. @param {Api["CharacterState"]} character @returns {import("./character-tools.js").Tool} */
export function travelTool(character) {
  const here = character.world;
  return {
    typed: { type: "visit" },
    body: async (fields) => {
      const others = (await worldOptions()).filter(([id]) => id !== here.id);
      /** @type {Api["StoredWorld"][]} */
      const worlds = await Promise.all(others.map(([id]) => get(`/v1/worlds/${id}`)));
      const options = others.filter((_, index) => admits(worlds[index].world, character));
      if (!isPlain(here)) options.push([PLAIN, "Plain rules"]);
      return [
        h("p.muted", `Now in: ${worldName(here)}.`),
        fields.select("world", "To the world", [
          ["", options.length ? "Choose one" : "No other takes them"],
          ...options,
        ]),
      ];
    },
    command: (typed) => {
      if (!typed.world) throw new Problem({ field: "world", detail: "Choose a world." });
      return { ...typed, world: typed.world === PLAIN ? {} : typed.world };
    },
  };
}

/** Not of the other ruleset, and with no attribute or power that is named as a skill or quality of theirs. @param {Api["World"]} world @param {Api["CharacterState"]} character */
function admits(world, { ruleset, unhurt }) {
  const foreign = PARTS[ruleset === "dice" ? "cards" : "dice"];
  if ((world.ruleset ?? ruleset) !== ruleset || foreign.some((part) => part in world)) return false;
  const attributes = Object.values(world.groups ?? {}).flatMap((group) => group.attributes ?? []);
  const taken = new Set(
    [...attributes, ...Object.keys(world.powers ?? {})].map((name) => name.toLowerCase()),
  );
  return !Object.keys({ ...unhurt.skills, ...unhurt.qualities }).some((name) =>
    taken.has(name.toLowerCase()),
  );
}
