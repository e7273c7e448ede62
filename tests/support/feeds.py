"""Reading server-sent events in a test."""

import json
from contextlib import contextmanager

from tests.support.contests import bearer


class Feed:
    """An open stream. Reading past what has been sent blocks, until the client's timeout."""

    def __init__(self, response):
        assert response.status_code == 200, response.read()
        assert response.headers["content-type"].startswith("text/event-stream")
        self.lines = response.iter_lines()
        assert next(self.lines).startswith("retry:")

    def __iter__(self):
        """The events still to come, until the stream closes."""
        id_ = None
        for line in self.lines:
            name, _, value = line.partition(": ")
            assert name in ("", "id", "data"), "a named message would not reach `onmessage`"
            if name == "id":
                id_ = int(value)
            elif name == "data":
                event = json.loads(value)
                assert event["seq"] == id_
                yield event

    def through(self, seq):
        """The events up to and with `seq`."""
        events = []
        for event in self:
            events.append(event)
            if event["seq"] >= seq:
                return events
        raise AssertionError(f"The stream closed before event {seq}.")


@contextmanager
def feed(table, key=None, *, last_id=None, client=None, **params):
    headers = (bearer(key) if key else {}) | ({} if last_id is None else {"Last-Event-ID": str(last_id)})
    with (client or table.client).stream(
        "GET", f"{table.url}/stream", params=params, headers=headers
    ) as answer:
        yield Feed(answer)


def seqs(events):
    return [event["seq"] for event in events]
