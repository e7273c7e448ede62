// Plays a whole contest through a client that is generated from the server's own description:
//
//     npx openapi-typescript http://127.0.0.1:8000/openapi.json --output upperhand.d.ts

import createClient from "openapi-fetch";
import type { components, paths } from "./upperhand.js";

type Schemas = components["schemas"];

/** Everyone takes the first choice on offer. `tell` gets every event, in order. */
export async function play(
  baseUrl: string,
  key: string,
  setup: Schemas["Setup"],
  tell: (event: Schemas["Event"]) => void,
): Promise<Schemas["State"]> {
  const api = createClient<paths>({
    baseUrl,
    headers: { Authorization: `Bearer ${key}` },
  });
  let answer = await api.POST("/v1/contests", { body: setup });
  for (;;) {
    if (answer.error) throw new Error(answer.error.detail);
    const { id, version, events, state } = answer.data;
    events.forEach(tell);
    if (state.status === "ended") return state;
    answer = await api.POST("/v1/contests/{contest_id}/commands", {
      params: { path: { contest_id: id } },
      body: { ...firstChoice(state.awaiting[0]), expected_version: version },
    });
  }
}

function firstChoice(awaiting: Schemas["Awaiting"]): Schemas["Command"] {
  const { command, contestant, targets, plain_targets, attack, attacks, until } = awaiting;
  const usual = attacks?.find(({ name }) => name === attack);
  const actor = contestant ?? "";
  switch (command) {
    case "initiative":
      return { type: "initiative" };
    case "act":
      return targets?.length
        ? { type: "act", actor, target: ((usual ? usual.targets : plain_targets) ?? targets)[0] }
        : { type: "pass", actor };
    case "react":
      return { type: "react", actor };
    case "push":
      return { type: "push", actor, points: 0 };
    case "damage":
      return { type: "damage", actor };
    case "ruling":
      return { type: "ruling", actor, granted: true };
    case "auto":
      return { type: "auto", until: until?.[0] };
  }
}
