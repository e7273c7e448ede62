"""Callers who ask for too much, for tests at small sizes and the `shares` benchmark at full ones.

Their requests are bare sockets, so that thousands cost little and any can hang up at any moment.
"""

import asyncio
import json
import re
import selectors
import socket
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from typing import NamedTuple

from tests.support.contests import Table
from tests.support.servers import wait_until
from upperhand.store.access.grants import make_key
from upperhand.store.core.connection import connect_async

MIB = 2**20


class Answer(NamedTuple):
    status: int
    problem: dict


class Flood:
    """Requests that are all open at once. Leaving the block hangs up on those that are not answered."""

    def __init__(self, server):
        self._port = server.port
        self._sockets = []
        self._unanswered = selectors.DefaultSelector()
        self.answers = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._unanswered.close()
        for each in self._sockets:
            each.close()

    def send(self, key, path, times=1, *, body=None, stated_bytes=None):
        """A GET, or a POST of `body`. With `stated_bytes`, a POST whose body never comes."""
        content = b"" if body is None else json.dumps(body).encode()
        length = stated_bytes or len(content)
        head = (
            f"{'POST' if length else 'GET'} {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {key}\r\n"
        )
        for _ in range(times):
            connection = socket.create_connection(("127.0.0.1", self._port), timeout=60)
            self._sockets.append(connection)
            connection.sendall(f"{head}Content-Length: {length}\r\n\r\n".encode() + content)
            self._unanswered.register(connection, selectors.EVENT_READ)

    def statuses(self, at_least=None):
        """How many have each status, once all are answered, or `at_least` so many."""

        def are_in():
            for ready, _ in self._unanswered.select(0):
                self._unanswered.unregister(ready.fileobj)
                self.answers.append(_answer(ready.fileobj))
            return len(self.answers) >= (len(self._sockets) if at_least is None else at_least)

        wait_until(are_in, 200, "the answers")
        return Counter(answer.status for answer in self.answers)

    @property
    def refusals(self):
        return [answer.problem for answer in self.answers if answer.problem]


def _answer(connection):
    """A feed is left open, and any other answer is read to its end."""
    with connection.makefile("rb") as file:
        head = b"".join(iter(file.readline, b"\r\n"))
        length = re.search(rb"(?i)content-length: (\d+)", head)
        body, status = file.read(int(length[1])) if length else b"", int(head.split()[1])
    return Answer(status, json.loads(body) if status >= 400 else {})


def skilled(sheets, skills, **sheet):
    """Two sides, of so many different sheets in all."""
    traits = {f"Skill {n}": 1 + n % 3 for n in range(skills)}
    armed = {"skills": traits, "attacks": [{"name": "Sword", "dice": "1d6", "skill": "Skill 0"}], **sheet}
    casts = [[{"name": f"{side}{n}", **armed} for n in range(sheets // 2)] for side in "AB"]
    return {"sides": [{"name": name, "contestants": cast} for name, cast in zip("AB", casts, strict=True)]}


def played_to(client, setup, version):
    table = Table(client, setup)
    step = table.first
    while step["version"] < version:
        step = table.play("auto", until="contest" if version - step["version"] > 1_000 else "round")
    return table


def key_of(server, workspace):
    async def make():
        async with connect_async(server.redis_url) as redis:
            return (await make_key(redis, workspace))[1]

    return asyncio.run(make())


def petition(table, times):
    """Each under an idempotency key of its own. Gives the bytes of the answers."""
    answers = [
        table.send("petition", actor="c1", skill=f"Skill {1 + n % 2}", idempotency_key=f"petition {n}")
        for n in range(times)
    ]
    return [answer.raise_for_status().content for answer in answers]


def stored_bytes(redis, pattern="*"):
    return sum(redis.memory_usage(key, samples=0) or 0 for key in redis.scan_iter(pattern, 1_000))


def question_keys(redis):
    return redis.keys("*:question*")


@contextmanager
def peak_of(reading):
    """Gives a list whose one item is the highest that `reading()` has been in the block."""
    peak, over = [reading()], threading.Event()

    def watch():
        while not over.wait(0.02):
            with suppress(OSError):
                peak[0] = max(peak[0], reading())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        over.set()
        watcher.join()
