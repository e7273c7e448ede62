// Who an id in an event is.

import { tint } from "../ui/blocks.js";

/** @param {{contestants: {id: string, name: string, label?: string | null, side: string}[], sides: {name: string}[]}} state */
export function castOf({ contestants, sides }) {
  const byId = new Map(contestants.map((contestant) => [contestant.id, contestant]));
  return {
    /** Copies are numbered. @param {string | null | undefined} id */
    name(id) {
      const who = byId.get(id ?? "");
      return who?.label ?? who?.name ?? "Someone";
    },
    /** @param {string | null | undefined} id */
    tint(id) {
      const side = sides.findIndex((each) => each.name === byId.get(id ?? "")?.side);
      return side < 0 ? undefined : tint(side);
    },
  };
}

/** @typedef {ReturnType<typeof castOf>} Cast */
