"""The client for asyncio. It waits only in `_send` and `_pause`, which lets `blocking` run it too."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import httpx

from upperhand.client import progress, wire
from upperhand.client.errors import Unreachable, is_passing
from upperhand.client.progress import KnownContest, KnownJob, View
from upperhand.client.wire import Answer, Fields, Source
from upperhand.schemas.access import IssuedToken, TokenRole
from upperhand.schemas.base import Page
from upperhand.schemas.errors import Refusal
from upperhand.schemas.jobs.adventure_runs import AdventureRun
from upperhand.schemas.jobs.balances import Balance
from upperhand.schemas.jobs.batches import Batch, BatchRequest
from upperhand.schemas.jobs.coachings import Coaching
from upperhand.schemas.jobs.odds import Odds
from upperhand.schemas.jobs.proposals import Proposal, ProposalRequest
from upperhand.schemas.jobs.simulations import Simulation
from upperhand.schemas.jobs.weighings import Weighing
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.state import BriefStep, State, Step
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.rosters import KeptRoster
from upperhand.schemas.setup.setups import Contestant, Setup


class AsyncClient:
    """One server, with a workspace's key or a contest's token.

        async with AsyncClient("http://127.0.0.1:8000", key) as client:
            contest = await client.start("examples/dragon.json")

    A request that gets no answer, a 429 or a 503 is made again, up to `retries` times.
    A set-up is a dict, a struct, or the path of a YAML or JSON file.
    """

    _connect: ClassVar[Any] = httpx.AsyncClient

    def __init__(
        self, url: str, key: str, *, timeout: float = wire.TIMEOUT_SECONDS, retries: int = wire.RETRIES
    ) -> None:
        self._http = self._connect(**wire.http_options(url, key, timeout))
        self._retries = retries
        self._poll_seconds = min(wire.POLL_SECONDS, timeout / 2)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._http.aclose()

    async def start(self, /, setup: Source, **fields: Any) -> "AsyncContest":
        """Start a contest. `fields`, such as `seed`, replace those of the set-up."""
        step = await self.post("/v1/contests", wire.merged(wire.document(setup, Setup), fields), Step)
        return AsyncContest(self, step.state, step.warnings)

    async def contest(self, contest_id: str) -> "AsyncContest":
        """A contest that was started before."""
        return AsyncContest(self, await self.get(wire.path_of("/v1/contests", contest_id), State))

    async def simulate(self, /, setup: Source, **fields: Any) -> "AsyncJob[Simulation]":
        """`fields` are the rest of the request: `trials`, `seed`, `precision`."""
        return await self.submit("/v1/simulations", Simulation, contest=wire.document(setup, Setup), **fields)

    async def balance(self, /, setup: Source | None = None, **fields: Any) -> "AsyncJob[Balance]":
        """Find the value of a `knob` that gives the `target`, in a set-up or over an `adventure`."""
        return await self.submit("/v1/balances", Balance, **wire.study_of(setup, fields))

    async def weigh(self, /, setup: Source | None = None, **fields: Any) -> "AsyncJob[Weighing]":
        """Find what each number is worth, in a set-up or over an `adventure`."""
        return await self.submit("/v1/weighings", Weighing, **wire.study_of(setup, fields))

    async def coach(self, /, setup: Source | None = None, **fields: Any) -> "AsyncJob[Coaching]":
        """Find a side's best tactics, in a set-up or over an `adventure`."""
        return await self.submit("/v1/coachings", Coaching, **wire.study_of(setup, fields))

    async def adventure(self, /, adventure: Source, **fields: Any) -> "AsyncJob[AdventureRun]":
        """Simulate a day of scenes."""
        return await self.submit(
            "/v1/adventures", AdventureRun, adventure=wire.document(adventure, Adventure), **fields
        )

    async def batch(self, /, request: Source, **fields: Any) -> "AsyncJob[Batch]":
        """Simulate many matchups. They are the `items` of `job.path + "/matchups"`."""
        return await self.submit(
            "/v1/batches", Batch, **wire.merged(wire.document(request, BatchRequest), fields)
        )

    async def propose(self, /, request: Source | None = None, **fields: Any) -> "AsyncJob[Proposal]":
        """Find encounters for a `party` in a `roster`, such as `{"stored": kept.id}`."""
        whole = {} if request is None else wire.document(request, ProposalRequest)
        return await self.submit("/v1/proposals", Proposal, **wire.merged(whole, fields))

    async def keep_roster(self, /, file: str | PathLike[str] | bytes, name: str, **query: Any) -> KeptRoster:
        """Store a roster whole. A contestant then names a row as `{"roster": kept.id, "name": "Ogre"}`."""
        data = file if isinstance(file, bytes) else Path(file).read_bytes()
        return await self.post("/v1/rosters/keep", data, KeptRoster, name=name, **query)

    async def search_roster(self, /, roster_id: str, **query: Any) -> list[Contestant]:
        """The characters of a stored roster, or of `starter`, by `q`, `challenge`, `type` and `size`."""
        path = f"{wire.path_of('/v1/rosters', roster_id)}/characters"
        return [each async for each in self.items(path, Contestant, **query)]

    async def submit(self, collection: str, kind: type[View], /, **fields: Any) -> "AsyncJob[View]":
        """Start a job of any kind."""
        return AsyncJob(self, collection, await self.post(collection, wire.merged({}, fields), kind))

    async def job(self, path: str, kind: type[View]) -> "AsyncJob[View]":
        """A job that was started before, by its `path`."""
        return AsyncJob(self, path.rpartition("/")[0], await self.get(path, kind))

    async def get(self, path: str, kind: type[Answer], /, **query: Any) -> Answer:
        """Any route's answer as a `kind`: a struct of `upperhand.schemas`, or `dict`."""
        return wire.decoded(await self.request("GET", path, query=query), kind)

    async def post(self, path: str, body: object, kind: type[Answer], /, **query: Any) -> Answer:
        return wire.decoded(await self.request("POST", path, body, query), kind)

    async def items(self, path: str, kind: type[Answer], /, **query: Any) -> AsyncIterator[Answer]:
        """A whole list, fetched a page at a time."""
        while True:
            page = await self.get(path, Page[kind], **query)  # type: ignore[valid-type]
            for item in page.items:
                yield item
            if page.next is None:
                return
            query["after"] = page.next

    async def request(
        self, method: str, path: str, body: object = None, query: Mapping[str, Any] | None = None
    ) -> httpx.Response:
        """A successful answer. `body` goes as JSON unless it is bytes. None is left out of `query`."""
        attempts = wire.Attempts(method, path, body, query, self._retries)
        while True:
            try:
                response = await self._send(attempts.request)
            except httpx.HTTPError as error:
                pause = attempts.pause_after(error, self._http.base_url)
            else:
                if attempts.succeeded(response):
                    return response
                pause = attempts.pause_after(response, self._http.base_url)
            await self._pause(pause)

    async def _send(self, request: dict[str, Any]) -> httpx.Response:
        response: httpx.Response = await self._http.request(**request)
        return response

    async def _pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds)


class AsyncContest(KnownContest):
    """A contest on a server. `state.awaiting` says who may send what.

    step = await contest.send({"type": "act", "actor": "Priest", "aid": "Bless"})
    """

    def __init__(self, client: AsyncClient, state: State, warnings: Sequence[str] = ()) -> None:
        super().__init__(state, warnings)
        self._client = client

    async def send(self, /, command: Fields, **fields: Any) -> Step:
        """`fields`, such as `expected_version`, are added to the command."""
        return self._took(
            await self._client.post(f"{self.path}/commands", wire.merged(command, fields), Step)
        )

    async def send_briefly(self, /, command: Fields, **fields: Any) -> BriefStep:
        """As `send`, but quicker: the answer has no state, so `state` stays as it was."""
        return await self._client.post(f"{self.path}/commands/brief", wire.merged(command, fields), BriefStep)

    async def refresh(self) -> State:
        """The state now, with what others have sent."""
        return self._learn(await self._client.get(self.path, State))

    async def events(self, after: int = 0) -> list[Event]:
        """The events so far."""
        events: list[Event] = []
        while True:
            page = await self._client.get(f"{self.path}/events", Page[Event], after=after)
            events += page.items
            if page.next is None:
                return events
            after = int(page.next)

    async def feed(self, after: int = 0) -> AsyncIterator[Event]:
        """Each event once, as it happens, until the contest ends. It waits out any outage of the server."""
        while True:
            try:
                wait = self._client._poll_seconds
                page = await self._client.get(f"{self.path}/events", Page[Event], after=after, wait=wait)
                if not page.items:
                    await self.refresh()
            except (Unreachable, Refusal) as error:
                if not is_passing(error):
                    raise
                await self._client._pause(progress.OUTAGE_PAUSE_SECONDS)
                continue
            for event in page.items:
                after = event.seq
                yield event
            if not page.items and self._is_over_at(after):
                return

    async def token(self, /, role: TokenRole, *contestants: str, **fields: Any) -> str:
        """A key to this contest alone, for a GM, a spectator, or the player of `contestants`."""
        wanted = {"role": role, "contestants": contestants, **fields}
        return (await self._client.post(f"{self.path}/tokens", wanted, IssuedToken)).token

    async def odds(self, /, **query: Any) -> Odds:
        """Who is likely to win from here, or from event `at`."""
        return await self._client.get(f"{self.path}/odds", Odds, **query)

    async def fork(self, at: int | None = None) -> "AsyncContest":
        """A new contest that shares the events up to `at`."""
        step = await self._client.post(f"{self.path}/forks", {"at": at}, Step)
        return AsyncContest(self._client, step.state, step.warnings)

    async def export(self) -> bytes:
        """The log, as `verify` reads it."""
        return (await self._client.request("GET", f"{self.path}/export")).content

    async def delete(self) -> None:
        await self._client.request("DELETE", self.path)


class AsyncJob(KnownJob[View]):
    """Work that a server's workers do.

    job = await client.simulate("examples/duel.json", trials=10_000)
    result = (await job.wait()).result
    """

    def __init__(self, client: AsyncClient, collection: str, latest: View) -> None:
        super().__init__(collection, latest)
        self._client = client

    async def refresh(self, /, **query: Any) -> View:
        self.latest = await self._client.get(self.path, type(self.latest), **query)
        return self.latest

    async def wait(
        self,
        /,
        timeout: float | None = None,
        on_update: Callable[[View], object] | None = None,
        every: float = 0.25,
        **query: Any,
    ) -> View:
        """The job with its `result`. Raises `JobFailed`, or `TimeoutError` while the job goes on.

        `on_update` is shown the job `every` so many seconds.
        """
        deadline = progress.deadline_in(timeout)
        while not self._is_done():
            if on_update:
                on_update(self.latest)
            seconds = min(self._seconds_left(deadline), every if on_update else self._client._poll_seconds)
            await self.refresh(wait=round(seconds, 3), **query)
        return self.latest

    async def cancel(self) -> View:
        self.latest = await self._client.post(f"{self.path}/cancel", None, type(self.latest))
        return self.latest

    async def delete(self) -> None:
        await self._client.request("DELETE", self.path)
