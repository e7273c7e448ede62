"""A log of the largest events that there are, on an API process with little memory."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.contests import Table, problem
from tests.support.logs import crowd_of_experts, verified
from tests.support.servers import capped_server, extra_worker
from upperhand.schemas import limits
from upperhand.store.core.streams import PAGE_BYTES

# Sentences, and the page's own JSON.
BESIDES_BYTES = 2**16


@pytest.mark.parametrize("pairs", [48, pytest.param(284, marks=pytest.mark.soak)])
def test_undoing_again_and_again_in_a_crowd_costs_the_same_each_time_and_can_be_read(tmp_path, pairs):
    with (
        capped_server(tmp_path) as server,
        server.client() as client,
        server.redis() as redis,
        extra_worker(server.redis_url, tmp_path / "worker.log"),
    ):
        table, events = Table(client, crowd_of_experts()), 1 + 2 * pairs

        def bytes_read_for_half_of_them():
            before = redis.info("stats")["total_net_output_bytes"]
            for command in [{"type": "note", "text": "Wait."}, {"type": "undo"}] * (pairs // 2):
                assert client.post(f"{table.url}/commands", json=command).status_code == 200
            return redis.info("stats")["total_net_output_bytes"] - before

        first, second = bytes_read_for_half_of_them(), bytes_read_for_half_of_them()
        # Folding every earlier undo each time would make it three times as many.
        assert second < 1.5 * first

        seqs, after = [], "0"
        while after:
            page = client.get(f"{table.url}/events", params={"after": after})
            assert len(page.content) < PAGE_BYTES + BESIDES_BYTES
            seqs += [event["seq"] for event in page.json()["items"]]
            after = page.json()["next"]
        assert seqs == list(range(1, events + 1))

        with ThreadPoolExecutor(4) as pool:
            transcripts = list(pool.map(client.get, [f"{table.url}/transcript"] * 4))
        assert [(each.status_code, each.text.count("Wait.")) for each in transcripts] == [(200, pairs)] * 4
        assert table.read("", at=events - 2)["version"] == events - 2
        assert "Wait." not in table.read("/recap")["text"]
        server.wait_ready()
        assert table.read("/curve", trials=50)["points"][-1]["seq"] == events

        export = client.get(f"{table.url}/export").content
        found = verified(export)
        assert (found.events, len(found.interventions)) == (events, pairs)
        if len(export) <= limits.IMPORT_BYTES:
            imported = client.post("/v1/contests/import", content=export)
            assert (imported.status_code, imported.json()["version"]) == (201, events + 1)
            assert len(imported.content) < 2 * PAGE_BYTES
        else:
            problem(client.post("/v1/contests/import", content=export), 413)
