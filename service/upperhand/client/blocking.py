"""The client that blocks: a face on the one for asyncio.

That is given a connection and a clock that block, so its coroutines never suspend and need no event loop.
"""

import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, overload

import httpx

from upperhand.client import wire
from upperhand.client.asynchronous import AsyncClient, AsyncContest, AsyncJob
from upperhand.client.progress import View
from upperhand.schemas.play.state import State

P = ParamSpec("P")
T = TypeVar("T")
Awaited = Coroutine[Any, Any, T]
Method = Callable[Concatenate[Any, P], T]


class _NeverSuspended(AsyncClient):
    _connect = httpx.Client

    async def close(self) -> None:
        self._http.close()

    async def _send(self, request: dict[str, Any]) -> httpx.Response:
        response: httpx.Response = self._http.request(**request)
        return response

    async def _pause(self, seconds: float) -> None:
        time.sleep(seconds)


@overload
def _blocking(method: Method[P, Awaited[AsyncContest]]) -> Method[P, "Contest"]: ...
@overload
def _blocking(method: Method[P, Awaited[AsyncJob[View]]]) -> Method[P, "Job[View]"]: ...
@overload
def _blocking(method: Method[P, Awaited[T]]) -> Method[P, T]: ...
@overload
def _blocking(method: Method[P, AsyncIterator[T]]) -> Method[P, Iterator[T]]: ...
def _blocking(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method, assigned=("__name__", "__doc__"))
    def call(face: Any, /, *args: Any, **kwargs: Any) -> Any:
        begun = getattr(face._behind, method.__name__)(*args, **kwargs)
        if isinstance(begun, AsyncIterator):
            return _each(begun)
        answer = _finish(begun)
        if isinstance(answer, AsyncContest):
            return Contest(answer)
        return Job(answer) if isinstance(answer, AsyncJob) else answer

    return call


def _plainly(method: Method[P, Awaited[T]]) -> Method[P, T]:
    """`_blocking`, for a method whose caller chooses the type of its answer."""
    return _blocking(method)


def _of_job(
    method: Callable[Concatenate[AsyncJob[View], P], Awaited[View]],
) -> Callable[Concatenate["Job[View]", P], View]:
    """`_blocking`, for a method whose answer is of its own job's type."""
    return _blocking(method)


def _finish(coroutine: Any) -> Any:
    try:
        coroutine.send(None)
    except StopIteration as end:
        return end.value
    raise AssertionError("a coroutine of the blocking client was suspended")


def _each(values: AsyncIterator[T]) -> Iterator[T]:
    try:
        while True:
            yield _finish(anext(values))
    except StopAsyncIteration:
        return


def _shown(name: str) -> Any:
    return property(lambda face: getattr(face._behind, name))


class _Face:
    id: str = _shown("id")
    path: str = _shown("path")

    def __init__(self, behind: object) -> None:
        self._behind = behind

    def __repr__(self) -> str:
        return repr(self._behind).replace("<Async", "<", 1)


class Client:
    """One server, with a workspace's key or a contest's token.

        with Client("http://127.0.0.1:8000", key) as client:
            contest = client.start("examples/dragon.json")

    A request that gets no answer, a 429 or a 503 is made again, up to `retries` times.
    A set-up is a dict, a struct, or the path of a YAML or JSON file.
    """

    def __init__(
        self, url: str, key: str, *, timeout: float = wire.TIMEOUT_SECONDS, retries: int = wire.RETRIES
    ) -> None:
        self._behind = _NeverSuspended(url, key, timeout=timeout, retries=retries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    close = _blocking(AsyncClient.close)
    start = _blocking(AsyncClient.start)
    contest = _blocking(AsyncClient.contest)
    simulate = _blocking(AsyncClient.simulate)
    balance = _blocking(AsyncClient.balance)
    weigh = _blocking(AsyncClient.weigh)
    propose = _blocking(AsyncClient.propose)
    coach = _blocking(AsyncClient.coach)
    adventure = _blocking(AsyncClient.adventure)
    batch = _blocking(AsyncClient.batch)
    keep_roster = _blocking(AsyncClient.keep_roster)
    search_roster = _blocking(AsyncClient.search_roster)
    submit = _blocking(AsyncClient.submit)
    job = _blocking(AsyncClient.job)
    items = _blocking(AsyncClient.items)
    request = _blocking(AsyncClient.request)
    get = _plainly(AsyncClient.get)
    post = _plainly(AsyncClient.post)


class Contest(_Face):
    """A contest on a server. `state.awaiting` says who may send what.

    step = contest.send({"type": "act", "actor": "Priest", "aid": "Bless"})
    """

    state: State = _shown("state")
    warnings: list[str] = _shown("warnings")

    send = _blocking(AsyncContest.send)
    send_briefly = _blocking(AsyncContest.send_briefly)
    refresh = _blocking(AsyncContest.refresh)
    events = _blocking(AsyncContest.events)
    feed = _blocking(AsyncContest.feed)
    token = _blocking(AsyncContest.token)
    odds = _blocking(AsyncContest.odds)
    fork = _blocking(AsyncContest.fork)
    export = _blocking(AsyncContest.export)
    delete = _blocking(AsyncContest.delete)


class Job(_Face, Generic[View]):
    """Work that a server's workers do.

    result = client.simulate("examples/duel.json", trials=10_000).wait().result
    """

    latest: View = _shown("latest")

    refresh = _of_job(AsyncJob.refresh)
    wait = _of_job(AsyncJob.wait)
    cancel = _of_job(AsyncJob.cancel)
    delete = _blocking(AsyncJob.delete)
