// Who an id in an event is.

import { tint } from "../ui/blocks.js";

/** @param {{contestants: {id: string, name: string, side: string}[], sides: {name: string}[]}} state */
export function castOf({ contestants, sides }) {
  const byId = new Map(contestants.map((contestant) => [contestant.id, contestant]));
  const named = Map.groupBy(contestants, (contestant) => contestant.name);
  return {
    /** With the id added where two share a name. @param {string | null | undefined} id */
    name(id) {
      const name = byId.get(id ?? "")?.name ?? "Someone";
      return (named.get(name)?.length ?? 0) > 1 ? `${name} (${id})` : name;
    },
    /** @param {string | null | undefined} id */
    tint(id) {
      const side = sides.findIndex((each) => each.name === byId.get(id ?? "")?.side);
      return side < 0 ? undefined : tint(side);
    },
  };
}

/** @typedef {ReturnType<typeof castOf>} Cast */
