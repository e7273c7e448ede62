import json
import shutil

import pytest

from tests.clients.tools import NODE_MODULES, ROOT, npm_tool, program, run
from tests.support.contests import example
from tests.support.faults import items_of

# The compiler fails if any of these is accepted, so the generated types cannot have decayed to `any`.
MISUSE = """
import type { components } from "./upperhand.js";
type Schemas = components["schemas"];
// @ts-expect-error
export const noPoints: Schemas["Command"] = { type: "push" };
// @ts-expect-error
export const unknown: Schemas["Command"] = { type: "dance", actor: "c1" };
// @ts-expect-error
export const notesScore = (event: Schemas["Event"]) => event.type === "note" && event.score;
export const score = (event: Schemas["Event"]): number => (event.type === "action" && event.score) || 0;
"""
PLAY = """
import { play } from "./play.js";
const [url, key, setup] = process.argv.slice(2);
const events = [];
const state = await play(url, key, JSON.parse(setup), (event) => events.push(event));
console.log(JSON.stringify({ state, events }));
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory, client):
    """`integrations/typescript`, compiled against types made from the running server's description."""
    folder = tmp_path_factory.mktemp("typescript")
    shutil.copy(ROOT / "integrations" / "typescript" / "play.ts", folder)
    (folder / "node_modules").symlink_to(NODE_MODULES)
    files = {"package.json": '{"type": "module"}', "misuse.ts": MISUSE, "main.js": PLAY}
    for name, text in (files | {"openapi.json": client.get("/openapi.json").text}).items():
        (folder / name).write_text(text, encoding="utf-8")
    npm_tool("openapi-typescript", "openapi.json", "--output", "upperhand.d.ts", cwd=folder)
    npm_tool("tsc", "--strict", "--module", "nodenext", "play.ts", "misuse.ts", cwd=folder)
    return folder


@pytest.mark.parametrize("name", ["bridge-ambush", "witch-hunt", "rooftop"])
def test_a_generated_client_plays_a_whole_contest(project, server, client, name):
    setup = json.dumps(example(name, seed=3))
    played = json.loads(run(program("node"), "main.js", server.url, server.key, setup, cwd=project))
    assert played["state"]["outcome"]["reason"] == "last_standing"
    assert played["events"] == items_of(client, f"/v1/contests/{played['state']['id']}/events")
    assert {"act", "react"} <= {event["command"]["type"] for event in played["events"] if "command" in event}
