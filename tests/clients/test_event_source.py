import signal

import pytest

from tests.clients.tools import serving_files
from tests.support.contests import Table
from tests.support.faults import LONG_CONTEST
from tests.support.servers import Server, alive, wait_until

FOLLOW = """url => {
    Object.assign(window, { events: [], opened: 0, source: new EventSource(url) });
    source.onopen = () => opened++;
    source.onmessage = (message) => events.push(JSON.parse(message.data));
}"""


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_a_page_on_another_origin_gets_every_event_once_across_a_restart(page, tmp_path, how):
    (pages := tmp_path / "pages").mkdir()
    with Server(tmp_path, workers=0) as server, server.client() as client, serving_files(pages) as origin:
        table = Table(client, LONG_CONTEST)
        token = table.token("spectator", read_only=True)
        page.goto(origin)
        page.evaluate(FOLLOW, f"{server.url}{table.url}/stream?token={token}")
        version = table.play("auto", until="round")["version"]
        page.wait_for_function(f"events.length === {version}")

        processes = server.processes()
        server.stop(how)
        wait_until(lambda: not any(map(alive, processes)))
        page.wait_for_function("source.readyState === EventSource.CONNECTING")
        # These events are made while the page cannot be listening.
        with (
            Server(tmp_path / "meanwhile", workers=0, data_dir=server.data_dir) as other,
            other.client() as away,
        ):
            away.post(f"{table.url}/commands", json={"type": "auto", "until": "round"}).raise_for_status()
        server.start()

        page.wait_for_function("opened > 1")
        table.play("auto", until="round")
        table.play("end")
        page.wait_for_function("source.readyState === EventSource.CLOSED")
        assert page.evaluate("events") == table.events(token)
    assert token not in server.log
