"""Tools for breaking a server on purpose: a crowd of retrying clients, and a link that loses replies."""

import random
import select
import socket
import socketserver
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import httpx

from tests.support.servers import wait_until

CLIENTS = 20
RETRY_SECONDS = 120
# The commit script's reply when it has written.
COMMITTED = b":0\r\n"

# Nobody can be hurt, so it lasts; and one command makes several events, so half of one would show.
LONG_CONTEST = {
    "seed": None,
    "stakes": "advantage",
    "max_rounds": 1000,
    "sides": [{"name": name, "contestants": [{"name": name}]} for name in "AB"],
}
EXCHANGE = {"type": "auto", "until": "exchange"}


def items_of(client, path):
    """Every item of a paged list."""
    items, query = [], {}
    while True:
        page = client.get(path, params=query).raise_for_status().json()
        items += page["items"]
        if page["next"] is None:
            return items
        query = {"after": page["next"]}


def stored(client):
    contests = [contest["id"] for contest in items_of(client, "/v1/contests")]
    logs = {contest: items_of(client, f"/v1/contests/{contest}/events") for contest in contests}
    return {contest: [(event["seq"], event["hash"]) for event in log] for contest, log in logs.items()}


class Crowd:
    """Clients that create contests and play in each other's, repeating each request until it is answered."""

    def __init__(self, server, seed, contests=None, pause=0):
        """Crowds that share a list of `contests` play in each other's. Each client rests `pause` seconds."""
        self._client = server.client()
        self._seed = seed
        self._stopping = threading.Event()
        self._contests = [] if contests is None else contests
        self._pause = pause
        self.steps = []
        self.retries = 0

    def __enter__(self):
        self._pool = ThreadPoolExecutor(CLIENTS)
        self._players = [self._pool.submit(self._play, number) for number in range(CLIENTS)]
        return self

    def __exit__(self, *_):
        self._stopping.set()
        with closing(self._client), self._pool:
            for player in self._players:
                player.result()

    def let_play(self, steps):
        """Return once that many more requests have been acknowledged."""
        goal = len(self.steps) + steps
        ended = lambda: any(player.done() for player in self._players)  # noqa: E731
        wait_until(lambda: len(self.steps) >= goal or ended(), RETRY_SECONDS, f"{steps} more steps")

    def acknowledged(self):
        """The `seq` and `hash` of every event in every answer, by contest, in order."""
        events = defaultdict(list)
        for step in self.steps:
            events[step["id"]] += [(event["seq"], event["hash"]) for event in step["events"]]
        return {contest: sorted(pairs) for contest, pairs in events.items()}

    def _play(self, number):
        chance = random.Random(f"{self._seed}/{number}")
        while not self._stopping.wait(self._pause):
            key = f"{chance.getrandbits(128):x}"
            if not self._contests or chance.random() < 0.05:
                self._contests.append(self._send("/v1/contests", LONG_CONTEST, key))
            else:
                self._send(f"/v1/contests/{chance.choice(self._contests)}/commands", EXCHANGE, key)

    def _send(self, path, body, key):
        deadline = time.monotonic() + RETRY_SECONDS
        while time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                answer = self._client.post(path, json=body, headers={"Idempotency-Key": key})
                if answer.status_code != 503:
                    assert answer.is_success, answer.text
                    self.steps.append(step := answer.json())
                    return step["id"]
            self.retries += 1
            time.sleep(0.1)
        raise TimeoutError(f"No answer to {path} in {RETRY_SECONDS} s.")


class LossyLink(socketserver.ThreadingTCPServer):
    """A relay in front of a Redis. Told to, it lets one write through and hangs up instead of replying."""

    daemon_threads = True

    def __init__(self, redis_port):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.redis_port = redis_port
        self.url = f"redis://127.0.0.1:{self.server_address[1]}"
        self.lose_reply_to = None


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        link, doomed = self.server, False
        with socket.create_connection(("127.0.0.1", link.redis_port)) as redis, suppress(ConnectionError):
            while True:
                source = select.select([self.request, redis], [], [])[0][0]
                data = source.recv(2**16)
                if not data:
                    return
                if source is self.request:
                    doomed = link.lose_reply_to is not None and link.lose_reply_to in data
                    redis.sendall(data)
                elif doomed and data == COMMITTED:
                    link.lose_reply_to = None
                    return
                else:
                    self.request.sendall(data)


@contextmanager
def lossy_link(redis_port):
    with LossyLink(redis_port) as link:
        threading.Thread(target=link.serve_forever, daemon=True).start()
        try:
            yield link
        finally:
            link.shutdown()
