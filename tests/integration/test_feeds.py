import socket
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import httpx
import pytest

from tests.support.contests import Table, bearer, example, problem
from tests.support.faults import LONG_CONTEST
from tests.support.feeds import feed, seqs


@pytest.fixture
def table(client):
    return Table(client, LONG_CONTEST)


@pytest.fixture
def long_poll(table):
    """Starts a long poll for the table's next event, and gives its future once it is being held."""
    with ThreadPoolExecutor() as pool:

        def start(key=None, path="events"):
            params = {"after": table.state()["version"], "wait": 30}
            headers = bearer(key) if key else {}
            poll = pool.submit(table.client.get, f"{table.url}/{path}", params=params, headers=headers)
            assert not wait([poll], timeout=0.5).done
            return poll

        yield start


def test_a_stream_gives_the_past_then_the_present_and_closes_at_the_end(table):
    table.play("auto", until="round")
    with feed(table) as events:
        got = events.through(table.state()["version"])
        got += events.through(table.play("auto")["version"])
        table.play("end")
        got += events
    assert got == table.events()


def test_a_stream_resumes_from_last_event_id_whatever_its_url_says(table):
    version = table.play("auto", until="round")["version"]
    with feed(table, after=3) as events:
        assert seqs(events.through(version))[0] == 4
    with feed(table, after=3, last_id=5) as events:
        assert seqs(events.through(version)) == list(range(6, version + 1))


def test_a_client_that_has_the_last_event_is_told_to_stop_reconnecting(table, client):
    version = table.play("end")["version"]
    assert client.get(f"{table.url}/stream", headers={"Last-Event-ID": str(version)}).status_code == 204
    with feed(table, last_id=version - 1) as events:
        assert [event["type"] for event in events] == ["contest_ended"]


def test_a_stream_from_beyond_the_end_closes_with_the_contest(table):
    with feed(table, after=10_000) as events:
        table.play("end")
        assert list(events) == []


@pytest.mark.parametrize("last_id", ["x", "-1", "1.5", "9" * 30])
def test_a_last_event_id_that_is_no_seq_is_refused(table, client, last_id):
    answer = client.get(f"{table.url}/stream", headers={"Last-Event-ID": last_id})
    assert problem(answer, 422)["field"] == "Last-Event-ID"


@pytest.mark.parametrize("path", ["stream", "events?wait=30", "posts?wait=30"])
def test_an_unknown_contest_has_no_feed(client, path):
    problem(client.get(f"/v1/contests/abc/{path}"), 404)


def test_only_a_read_only_token_opens_a_stream_from_the_url(table, server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as nobody:
        with feed(table, client=nobody, token=table.token("spectator", read_only=True)) as events:
            assert seqs(events.through(1)) == [1]
        problem(nobody.get(f"{table.url}/stream", params={"token": table.token("gm")}), 403)


def test_a_quiet_stream_sends_keep_alives(table):
    with feed(table, after=1) as events:
        assert next(line for line in events.lines if line) == ": keep-alive"


def test_many_streams_share_one_blocked_read(client, server):
    tables = [Table(client, LONG_CONTEST) for _ in range(10)]
    with ExitStack() as stack, server.redis() as redis:
        feeds = [(table, stack.enter_context(feed(table, after=1))) for table in tables for _ in range(3)]
        for table in tables:
            table.play("note", text=table.id)
        assert [events.through(2)[0]["note"] for _, events in feeds] == [table.id for table, _ in feeds]
        assert [each["cmd"] for each in redis.client_list()].count("xread") == 1


def test_a_reader_that_stalls_loses_nothing_and_holds_nobody_up(table, server):
    narrow = httpx.HTTPTransport(socket_options=[(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)])
    with server.client(transport=narrow) as slow, feed(table, client=slow) as stalled:
        # Several megabytes, to fill every buffer between the server and the reader.
        for _ in range(400):
            version = table.play("note", text="\N{GAME DIE}" * 2_000)["version"]
        with feed(table, after=version) as brisk:
            version = table.play("end")["version"]
            assert seqs(brisk)[-1] == version
        assert seqs(stalled) == list(range(1, version + 1))


@pytest.mark.parametrize("then_play", [False, True])
def test_revoking_a_token_ends_its_stream_and_no_other(table, client, then_play):
    issued = client.post(f"{table.url}/tokens", json={"role": "spectator"}).json()
    with feed(table, issued["token"]) as revoked, feed(table, table.token("spectator")) as other:
        revoked.through(1)
        client.delete(f"{table.url}/tokens/{issued['id']}").raise_for_status()
        if then_play:
            table.play("note", text="Not for the revoked.")
        assert list(revoked) == []
        table.play("end")
        assert seqs(other) == seqs(table.events())


def test_deleting_a_contest_ends_its_streams_and_long_polls(table, client, long_poll):
    with feed(table, after=1) as events:
        poll = long_poll()
        client.delete(table.url).raise_for_status()
        assert list(events) == []
    problem(poll.result(), 404)


def test_a_sheet_hidden_after_a_stream_opened_is_hidden_in_it(client):
    table = Table(client, example("duel"))
    spectator, player = table.token("spectator"), table.token("player", "c2")
    with ExitStack() as stack:
        feeds = {key: stack.enter_context(feed(table, key)) for key in (None, spectator, player)}
        for events in feeds.values():
            events.through(1)
        table.play("adjust", actor="c2", hidden=True)
        table.play("auto", until="contest")
        seen = {key: list(events) for key, events in feeds.items()}
    for key, events in seen.items():
        assert events == table.events(key)[1:]
    rolls = {
        key: [e for e in events if e.get("actor") == "c2" and "score" in e] for key, events in seen.items()
    }
    assert rolls[spectator]
    assert not any("faces" in roll or "parts" in roll or "hash" in roll for roll in rolls[spectator])
    assert all("faces" in roll for roll in rolls[None] + rolls[player])


def test_a_long_poll_answers_with_the_next_step(table, long_poll):
    poll = long_poll()
    step = table.play("auto")
    assert poll.result().json() == {"items": step["events"], "next": None}


def test_a_long_poll_answers_with_nothing_when_its_time_is_up(table):
    assert table.read("/events", after=1, wait=0.1) == {"items": [], "next": None}


def test_a_long_poll_does_not_wait_for_what_is_there_or_cannot_come(table, client):
    version = table.play("end")["version"]
    for after, count in ((0, version), (version, 0)):
        page = client.get(f"{table.url}/events", params={"after": after, "wait": 3600}, timeout=20).json()
        assert len(page["items"]) == count


def test_revoking_a_token_ends_its_long_poll(table, client, long_poll):
    issued = client.post(f"{table.url}/tokens", json={"role": "spectator"}).json()
    poll = long_poll(issued["token"])
    client.delete(f"{table.url}/tokens/{issued['id']}").raise_for_status()
    problem(poll.result(), 401)


@pytest.mark.parametrize("wait_", ["-1", "nan", "soon"])
def test_a_wait_that_is_no_time_is_refused(table, client, wait_):
    assert problem(client.get(f"{table.url}/events", params={"wait": wait_}), 422)["field"] == "wait"


def test_posts_can_be_waited_for(table, long_poll):
    poll = long_poll(path="posts")
    table.play("note", text="Rain.")
    assert poll.result().json()["items"] == [{"seq": 2, "content": 'The GM notes: "Rain."'}]
