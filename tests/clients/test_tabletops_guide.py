import re

from tests.clients.tools import ROOT, program, run
from tests.support.faults import items_of


def test_the_ten_minute_guide_plays_and_follows_a_whole_contest(server, client):
    guide = (ROOT / "docs/guides/tabletops.md").read_text(encoding="utf-8")
    commands = "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL))
    script = f'URL=$1 KEY=$2; export no_proxy=127.0.0.1\n{commands}echo "$CONTEST $WATCHER"'
    *printed, last = run(program("sh"), "-euc", script, "guide", server.url, server.key).splitlines()
    url, watcher = last.split()
    with server.client(watcher) as spectator:
        events = items_of(spectator, f"{url}/events")
    assert printed == [event["text"] for event in events]
    assert events[-1]["type"] == "contest_ended"
    assert len({event["step"] for event in events if event["by"].startswith("player")}) == 2
