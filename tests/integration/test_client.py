"""`Client` and `AsyncClient`, against a real server. Most tests run once for each."""

import asyncio
import inspect
import re
import socket
import socketserver
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.contests import example
from tests.support.servers import free_port
from upperhand import client as clients
from upperhand.client import AsyncClient, Client, JobFailed, ServerError, Unreachable
from upperhand.formats.reading.files import read_setup
from upperhand.schemas import errors
from upperhand.schemas.commands import Auto
from upperhand.schemas.contests import ContestSummary
from upperhand.schemas.jobs.simulations import Simulation

ROOT = Path(__file__).parents[2]
DUEL = ROOT / "examples" / "duel.yaml"
NOTE = {"type": "note", "text": "Rain."}


class Awaited:
    """An asynchronous client, contest or job, called as a blocking one is."""

    def __init__(self, target, runner):
        self._target, self._runner = target, runner

    def __getattr__(self, name):
        member = getattr(self._target, name)
        return (lambda *args, **kwargs: self._settle(member(*args, **kwargs))) if callable(member) else member

    def _settle(self, value):
        if isinstance(value, AsyncIterator):
            return iter(lambda: self._runner.run(_next(value)), None)
        value = self._runner.run(value)
        is_remote = isinstance(value, clients.AsyncContest | clients.AsyncJob)
        return Awaited(value, self._runner) if is_remote else value


async def _next(values):
    return await anext(values, None)


@pytest.fixture(params=["blocking", "asynchronous"])
def connect(request, server):
    made = []

    def open_client(url=server.url, key=server.key, **options):
        is_blocking = request.param == "blocking"
        made.append(
            Client(url, key, **options) if is_blocking else Awaited(AsyncClient(url, key, **options), runner)
        )
        return made[-1]

    with asyncio.Runner() as runner:
        yield open_client
        for each in made:
            each.close()


@contextmanager
def flaky(server):
    """A proxy. Each of its `faults` befalls one request: `lose` its answer, `drop` it, or bytes to answer."""

    class Relay(socketserver.StreamRequestHandler):
        def handle(self):
            head = b"".join(iter(self.rfile.readline, b"\r\n"))
            length = re.search(rb"content-length: (\d+)", head, re.IGNORECASE)
            body = self.rfile.read(int(length[1])) if length else b""
            answer = fault = proxy.faults.pop(0) if proxy.faults else None
            if fault in (None, "lose"):
                with socket.create_connection(("127.0.0.1", server.port)) as upstream:
                    upstream.sendall(head.replace(b"keep-alive", b"close") + b"\r\n" + body)
                    answer = b"".join(iter(lambda: upstream.recv(2**16), b""))
            if fault not in ("lose", "drop"):
                self.wfile.write(answer)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.faults, proxy.url = [], f"http://127.0.0.1:{proxy.server_address[1]}"
        threading.Thread(target=proxy.serve_forever, args=[0.02], daemon=True).start()
        yield proxy
        proxy.shutdown()


def canned(status):
    return f"HTTP/1.1 {status} No\r\nRetry-After: 0\r\nConnection: close\r\n\r\n<html>".encode()


def test_a_path_a_dict_and_a_struct_start_the_same_contest(connect):
    client, struct = connect(), read_setup(DUEL.read_bytes(), DUEL.name)
    sources = (DUEL, str(DUEL), struct, clients.wire.merged(struct, {}))
    steps = [client.start(source, seed=5).send(Auto(until="contest")) for source in sources]
    assert len({tuple(event.text for event in step.events) for step in steps}) == 1
    assert steps[0].state.status == "ended"


def test_a_brief_step_has_the_same_events_and_no_state_even_when_repeated(connect):
    client, command = connect(), {"type": "auto", "until": "round", "idempotency_key": "once"}
    whole, contest = client.start(DUEL, seed=5).send(command), client.start(DUEL, seed=5)
    first, again = (
        client.request("POST", f"{contest.path}/commands/brief", command).json() for _ in range(2)
    )
    assert first == again
    assert "state" not in first
    assert [event["text"] for event in first["events"]] == [event.text for event in whole.events]
    noted = contest.send_briefly({"type": "note", "text": "Rain."})
    assert noted.version == contest.refresh().version == whole.version + 1


def test_a_contest_is_shared_forked_exported_and_deleted(connect):
    owner = connect()
    contest = owner.start(example("duel"), name="Shared by clients")
    player = connect(key=contest.token("player", "c1")).contest(contest.id)
    step = player.send({"type": "initiative"}, expected_version=1)
    assert (contest.state.version, contest.refresh().version) == (1, step.version)
    assert [event.seq for event in contest.events(after=1)] == [event.seq for event in step.events]
    assert sum(side.win_rate for side in contest.odds(trials=100).sides) == pytest.approx(1, abs=0.1)
    fork = contest.fork(at=1)
    assert contest.id.encode() in fork.export()
    listed = owner.items("/v1/contests", ContestSummary, q="Shared by clients", limit=1)
    assert [each.id for each in listed] == [fork.id, contest.id]
    fork.delete()
    contest.delete()
    with pytest.raises(errors.NotFound):
        contest.refresh()


def test_a_refusal_is_raised_as_its_kind_with_its_code_and_field(connect):
    contest = connect().start(example("duel"))
    with pytest.raises(errors.WrongMoment, match=r"^expected_version: the contest is at") as raised:
        contest.send(NOTE, expected_version=7)
    assert (raised.value.code, raised.value.field) == ("stale_version", "expected_version")
    with pytest.raises(errors.Invalid, match="txt"):
        contest.send(NOTE, txt="Snow.")
    with pytest.raises(errors.Unauthorized):
        connect(key="wrong").contest(contest.id)
    with pytest.raises(Unreachable, match="Cannot reach"):
        connect(f"127.0.0.1:{free_port()}", retries=0).contest(contest.id)


@pytest.mark.parametrize(("url", "key", "field"), [("ftp://x", "k", "url"), ("http://x", "a\nb", "key")])
def test_a_bad_address_or_key_is_refused_at_once(url, key, field):
    with pytest.raises(errors.Invalid, match=f"^{field}: "):
        Client(url, key)


def test_a_lost_answer_doubles_nothing(connect, server):
    with flaky(server) as proxy:
        contest = connect(proxy.url).start(example("duel"))
        proxy.faults += ["lose", canned(502)]
        assert contest.send(NOTE).version == contest.refresh().version == 2

        hasty = connect(proxy.url, retries=0).contest(contest.id)
        proxy.faults += ["lose"]
        with pytest.raises(Unreachable) as raised:
            hasty.send(NOTE)
        contest.send(NOTE)
        assert contest.send(NOTE, idempotency_key=raised.value.idempotency_key).version == 3
        assert contest.state.version == 4

        proxy.faults += [canned(200)]
        with pytest.raises(ServerError, match="not Upperhand's"):
            contest.refresh()
        proxy.faults += ["lose"]
        contest.delete()
        assert not proxy.faults


def test_a_feed_resumes_and_runs_past_an_ending_that_was_taken_back(connect, server, monkeypatch):
    monkeypatch.setattr(clients.progress, "OUTAGE_PAUSE_SECONDS", 0)
    contest = connect().start(example("duel"))
    with flaky(server) as proxy:
        feed = connect(proxy.url, retries=0).contest(contest.id).feed()
        seen = [next(feed)]
        for command in ({"type": "end"}, {"type": "reopen"}, Auto(until="contest")):
            step = contest.send(command)
            proxy.faults += ["drop", "lose", canned(503)]
            seen += [next(feed) for _ in step.events]
        assert list(feed) == []
    assert seen == contest.events()


def test_a_job_gives_its_result_or_says_why_not(connect):
    client = connect()
    job = client.simulate(DUEL, trials=500, seed=3)
    result = job.wait().result
    assert sum(side.wins for side in result.sides) + result.draws == 500
    assert client.job(job.path, Simulation).latest.result == result

    long, updates = client.simulate(DUEL, trials=100_000_000), []
    with pytest.raises(TimeoutError):
        long.wait(0.05, updates.append)
    assert updates[0].id == long.id
    assert long.cancel().status == "cancelled"
    with pytest.raises(JobFailed, match="cancelled"):
        long.wait()


@pytest.mark.parametrize(
    ("method", "source", "fields"),
    [
        ("balance", DUEL, {"knob": "max_rounds", "values": [1, 2], "target": 0.5}),
        ("weigh", DUEL, {}),
        ("coach", DUEL, {}),
        ("adventure", ROOT / "examples" / "barrow.json", {}),
        ("batch", {"roster": [{"name": "A"}, {"name": "B"}]}, {}),
    ],
)
def test_every_kind_of_job_runs(server, method, source, fields):
    with Client(server.url, server.key) as client:
        done = getattr(client, method)(source, trials=100, seed=1, **fields).wait()
    assert done.result
    assert done.trials_done >= 100


@pytest.mark.parametrize("name", ["Client", "Contest", "Job"])
def test_the_blocking_client_has_every_method_of_the_other(name):
    def methods(kind):
        found = inspect.getmembers(getattr(clients, kind), inspect.isfunction)
        return {name: inspect.signature(each).parameters for name, each in found if name[0] != "_"}

    assert methods(name) == methods(f"Async{name}") != {}


def test_the_blocking_client_works_inside_an_event_loop_as_in_a_notebook(server):
    async def cell():
        with Client(server.url, server.key) as client:
            contest = client.start(DUEL)
            return next(contest.feed()).seq, repr(contest)

    seq, shown = asyncio.run(cell())
    assert seq == 1
    assert shown.startswith("<Contest ")


def test_the_client_loads_neither_the_kernel_nor_the_server():
    code = "import sys, upperhand.client; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numba", "numpy", "litestar", "redis", "yaml"} & set(loaded.split())


def test_the_guides_examples_run(server, monkeypatch, capsys):
    guide = (ROOT / "docs" / "guides" / "python-client.md").read_text(encoding="utf-8")
    monkeypatch.chdir(ROOT)
    exec(
        "".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)), {"URL": server.url, "KEY": server.key}
    )
    printed = capsys.readouterr().out
    assert "stale_version" in printed
    assert printed.count("The contest is ") == 2
