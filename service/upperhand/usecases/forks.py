"""New contests with an old past: forks and imports."""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache

import msgspec

from upperhand.formats.sentences import names_in, narrate
from upperhand.history.audit import audit
from upperhand.history.chain import seal
from upperhand.history.exports import LogFile, open_log
from upperhand.rules.decide import fork
from upperhand.rules.luck.chance import Chance
from upperhand.rules.play import seats
from upperhand.rules.view import state_of
from upperhand.schemas import limits
from upperhand.schemas.errors import TooLarge, TooOften
from upperhand.schemas.events import ContestEnded
from upperhand.schemas.position import Contest
from upperhand.schemas.state import Step
from upperhand.store.core import names, settings
from upperhand.store.core.catalogue import new_entry
from upperhand.store.core.commit import recall
from upperhand.store.live import contests
from upperhand.usecases.answers import Encoded, encoded
from upperhand.usecases.context import CallContext, author
from upperhand.usecases.histories import History, pages, state_at

AUDIT_CPU_SECONDS = 90
SHORT_AUDIT_CPU_SECONDS = 2
LONG_LOG_EVENTS = 20_000
LONG_LOG_BYTES = 8 * 2**20
LONG_LOGS_AT_ONCE = 2

HAS_ENDED = "The contest ends at this event, so this copy has ended too. Fork at an earlier event to play on."
NO_TOKEN = "Your token is for the original alone. Ask the workspace's owner for one to this fork."


@dataclass
class _LongLogs:
    """Long logs are held in memory whole, and audited on threads that other requests need too."""

    held: int = 0

    @contextmanager
    def one_more(self) -> Iterator[None]:
        if self.held >= LONG_LOGS_AT_ONCE:
            raise TooOften(
                f"{LONG_LOGS_AT_ONCE} long logs are being forked or imported already; try again shortly",
                code="too_many_logs",
            )
        self.held += 1
        try:
            yield
        finally:
            self.held -= 1


@cache
def _long_logs() -> _LongLogs:
    return _LongLogs()


async def fork_history(call: CallContext, past: History, at: int | None) -> Encoded[Step]:
    await recall(call.redis, call.once)
    contest = await state_at(past, at)
    warnings = [HAS_ENDED] if contest.outcome else []
    warnings += _hidden_later(contest, past.latest)
    if call.caller.contest:
        warnings.append(NO_TOKEN)
    with _long_logs().one_more() if contest.version > LONG_LOG_EVENTS else nullcontext():
        sealed = [event async for page in pages(past, contest.version) for event in page]
        return await _carry_on(call, sealed, contest, past.id, warnings)


async def import_export(
    call: CallContext, data: bytes, with_key: Callable[[object], CallContext] | None = None
) -> Encoded[Step]:
    """An export may hold an idempotency key, known only once it is read. `with_key` gives it to the call."""
    is_long = len(data) > LONG_LOG_BYTES
    with _long_logs().one_more() if is_long else nullcontext():
        log = await asyncio.to_thread(open_log, data)
        if with_key and log.idempotency_key is not None:
            call = with_key(log.idempotency_key)
        await recall(call.redis, call.once)
        checking = _Checking(log)
        contest = await asyncio.to_thread(checking.go_on)
        if contest is None:
            with nullcontext() if is_long else _long_logs().one_more():
                contest = await checking.finish()
        origin = log.id if log.id and log.id.isprintable() else "an import"
        return await _carry_on(call, checking.sealed, contest, origin, [])


class _Checking:
    """An audit that can be paused. `sealed` holds the events that are sound so far."""

    def __init__(self, log: LogFile) -> None:
        self.sealed: list[bytes] = []
        self._cpu_seconds = settings.AUDIT_CPU_SECONDS.value_or(AUDIT_CPU_SECONDS)
        self._steps = audit(log)
        self._contest: Contest | None = None

    def go_on(self) -> Contest | None:
        """The final state, or None if this turn's time ran out first."""
        deadline = time.thread_time() + min(SHORT_AUDIT_CPU_SECONDS, self._cpu_seconds)
        for step in self._steps:
            self.sealed += map(msgspec.json.encode, step.events)
            self._contest = step.contest
            if time.thread_time() > deadline:
                return None
        return self._contest

    async def finish(self) -> Contest:
        # In short turns, so that a server that is told to stop need not wait for the end.
        for _ in range(max(1, self._cpu_seconds // SHORT_AUDIT_CPU_SECONDS)):
            if contest := await asyncio.to_thread(self.go_on):
                return contest
        raise TooLarge(
            f"checking this log takes over {self._cpu_seconds} s, which is the limit; "
            "check it with `upperhand verify`, or move it with `upperhand backup`",
            field="events",
        )


async def _carry_on(
    call: CallContext, sealed: list[bytes], contest: Contest, origin: str, warnings: list[str]
) -> Encoded[Step]:
    """Store a copy of a log. Unless it has ended, a `forked` event commits it to a new secret."""
    (last,) = contests.decode_events(sealed[-1:])
    if isinstance(last, ContestEnded):
        secret = last.secret or ""
    else:
        secret = secrets.token_hex(32)
        events, contest = fork(contest, origin, Chance(secret))
        sealed += seal(events, last.hash or "", names.now(), author(call.caller))
    entry = new_entry(contest.setup.name)
    answer = await asyncio.to_thread(_step, entry.id, sealed[-limits.EVENTS_PER_STEP :], contest, warnings)
    await contests.create(
        call.redis, call.workspace, entry, sealed, contest, secret, once=call.once, answer=answer
    )
    return answer


def _step(contest_id: str, sealed: list[bytes], contest: Contest, warnings: list[str]) -> Encoded[Step]:
    events = narrate(contests.decode_events(sealed), names_in(contest))
    state = state_of(contest, contest_id)
    return encoded(
        Step(id=contest_id, version=contest.version, events=events, state=state, warnings=warnings)
    )


def _hidden_later(then: Contest, now: Contest) -> list[str]:
    hidden = {sheet.id for sheet, fighter in zip(now.sheets, now.fighters, strict=True) if fighter.hidden}
    return [
        f"{seats.label(then, seat)} was hidden only after this event, and so is not hidden here. "
        "Send an `adjust` with `hidden` before you give out tokens."
        for seat, fighter in enumerate(then.fighters)
        if then.sheets[seat].id in hidden and not fighter.hidden
    ]
