"""New contests with an old past: forks and imports."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from upperhand.history.audit import audit
from upperhand.history.chain import seal
from upperhand.history.exports import LogFile, open_log
from upperhand.history.findings import server_rolls_in, unfinished
from upperhand.rules.decide import fork
from upperhand.rules.luck.chance import Chance
from upperhand.rules.names import tidy
from upperhand.rules.play import seats
from upperhand.schemas import limits
from upperhand.schemas.access import Caller
from upperhand.schemas.campaign.recaps import Filing, Origin, OriginKind, Unproved
from upperhand.schemas.contests import ContestSummary
from upperhand.schemas.errors import NotFound, TooLarge
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import Step
from upperhand.store.access import shares
from upperhand.store.core import names, quota, records, settings
from upperhand.store.core.catalogue import new_entry
from upperhand.store.core.commit import commit, recall
from upperhand.store.core.streams import PAGE_BYTES
from upperhand.store.live import contests, room
from upperhand.store.live.contests import Secret
from upperhand.store.live.filing import shares_key
from upperhand.store.live.heads import Head
from upperhand.store.live.origins import path_of
from upperhand.usecases.access.visibility import step_for
from upperhand.usecases.answers import Encoded, encoded
from upperhand.usecases.campaign import careers
from upperhand.usecases.contests import filing
from upperhand.usecases.contests.histories import History, log_bytes, moment, pages, state_at
from upperhand.usecases.contests.receipts import receipt_for
from upperhand.usecases.context import CallContext, DirectCall, author

AUDIT_CPU_SECONDS = 90
SHORT_AUDIT_CPU_SECONDS = 2
LONG_LOG_EVENTS = 20_000
LONG_LOG_BYTES = 8 * 2**20
LONG_LOGS_AT_ONCE = shares.LONG_LOGS_AT_ONCE
# A fork holds the log as it was read, and a piece of it on its way back.
FORK_COPIES = 2

HAS_ENDED = "The contest ends at this event, so this copy has ended too. Fork at an earlier event to play on."
UNPROVED = (
    "This log's rolls are unproved: it does not reveal the secret that they came from, as only a finished "
    "contest does. Its moves and sums are the rules', but anyone could have chosen what the dice showed."
)
NO_TOKEN = "Your token is for the original alone. Ask the workspace's owner for one to this fork."


async def fork_history(
    call: CallContext, past: History, at: int | None, path: str | None = None, kind: OriginKind = "fork"
) -> Encoded[Step]:
    """The fork is filed as the original is. `path` is where that is read."""
    await recall(call.redis, call.once)
    seq = moment(past, at)
    size = await log_bytes(past) * seq // past.latest.version
    await quota.require_room(call.redis, call.workspace, size)
    if seq > LONG_LOG_EVENTS:
        await shares.take_long_log()
    await shares.take(shares.MEMORY, FORK_COPIES * size)
    contest = await state_at(past, at)
    warnings = [HAS_ENDED] if contest.outcome else []
    warnings += _hidden_later(contest, past.latest)
    if call.caller.contest:
        warnings.append(NO_TOKEN)
    sealed = [event async for page in pages(past, contest.version) for event in page]
    if call.caller.contest:
        await room.take_room_to_fork(call.redis, call.workspace, call.caller.contest, sum(map(len, sealed)))
    origin = Origin(id=past.id, kind=kind, at=contest.version, path=path or path_of(past.id))
    unproved = _unproved_by(past.filing.unproved, contest.version)
    warnings += [UNPROVED] if unproved else []
    filed = replace(past.filing, origin=origin, unproved=unproved)
    return await _carry_on(call, sealed, contest, filed, warnings)


def _unproved_by(unproved: Unproved | None, seq: int) -> Unproved | None:
    return Unproved(unproved.first, min(unproved.last, seq)) if unproved and unproved.first <= seq else None


async def share_trial(call: CallContext, past: History, path: str) -> ContestSummary:
    """A trial as an ended contest, to which tokens can be given. It is copied once, until that is deleted."""
    place = shares_key(call.workspace)
    while True:
        known = await call.redis.hget(place, path)
        if isinstance(known, bytes):
            with suppress(NotFound):
                if (await call.contests.head(call.workspace, known.decode())).is_shared_trial:
                    return await filing.summary(call, known.decode())
        plain = DirectCall(call.redis, call.caller, call.contests)
        made = msgspec.json.decode(await fork_history(plain, past, None, path, "share"), type=Step).id
        is_unchanged = ("HGET", place, path), known or ""
        if not await commit(call.redis, [("HSET", place, path, made)], expect=[is_unchanged]):
            await filing.delete(call, made)


async def import_export(
    call: CallContext, data: bytes, with_key: Callable[[object], CallContext] | None = None
) -> Encoded[Step]:
    """An export may hold an idempotency key, known only once it is read. `with_key` gives it to the call."""
    if len(data) > LONG_LOG_BYTES:
        await shares.take_long_log()
    log = await asyncio.to_thread(open_log, data)
    if with_key and log.idempotency_key is not None:
        call = with_key(log.idempotency_key)
    await recall(call.redis, call.once)
    await quota.require_room(call.redis, call.workspace, 0)
    checking = _Checking(log)
    contest = await asyncio.to_thread(checking.go_on)
    if contest is None:
        await shares.take_long_log()
        contest = await checking.finish()
    source = log.id if log.id and log.id.isprintable() else "an import"
    is_here = await call.redis.hexists(contests.CONTESTS.entries_key(call.workspace), source)
    origin = Origin(id=source, kind="import", at=contest.version, path=path_of(source) if is_here else None)
    warnings = [UNPROVED] if checking.unproved else []
    warnings += [] if contest.outcome else [unfinished(contest.version)]
    filed = Filing(name=log.name and tidy(log.name, "name"), origin=origin, unproved=checking.unproved)
    return await _carry_on(call, checking.sealed, contest, filed, warnings)


class _Checking:
    """An audit that can be paused. `sealed` holds the events that are sound so far."""

    def __init__(self, log: LogFile) -> None:
        self.sealed: list[bytes] = []
        self.unproved: Unproved | None = None
        self._cpu_seconds = settings.AUDIT_CPU_SECONDS.value_or(AUDIT_CPU_SECONDS)
        self._steps = audit(log)
        self._contest: Contest | None = None

    def go_on(self) -> Contest | None:
        """The final state, or None if this turn's time ran out first."""
        deadline = time.thread_time() + min(SHORT_AUDIT_CPU_SECONDS, self._cpu_seconds)
        for step in self._steps:
            self.sealed += map(msgspec.json.encode, step.events)
            self._contest = step.contest
            if step.secret is None and (
                rolled := [each.seq for each in step.events if server_rolls_in(each)]
            ):
                self.unproved = Unproved(self.unproved.first if self.unproved else rolled[0], rolled[-1])
            if time.thread_time() > deadline:
                return None
        return self._contest

    async def finish(self) -> Contest:
        # In short turns, so that it ends soon after its caller hangs up or the server is told to stop.
        for _ in range(max(1, self._cpu_seconds // SHORT_AUDIT_CPU_SECONDS)):
            if contest := await asyncio.to_thread(self.go_on):
                return contest
        raise TooLarge(
            f"checking this log takes over {self._cpu_seconds} s, which is the limit; "
            "check it with `upperhand verify`, or move it with `upperhand backup`",
            field="events",
        )


async def _carry_on(
    call: CallContext, sealed: list[bytes], contest: Contest, filed: Filing, warnings: list[str]
) -> Encoded[Step]:
    """Store a copy of a log. Unless it has ended, a `forked` event commits it to a new secret."""
    secret = secrets.token_hex(32)
    if not contest.outcome:
        (last,) = contests.decode_events(sealed[-1:])
        events, contest = fork(contest, filed.origin.id if filed.origin else "", Chance(secret))
        sealed += seal(events, last.hash or "", names.now(), author(call.caller))
    entry = new_entry(filed.name or contest.setup.name)
    head = Head(call.workspace, entry.id, contest, "", Secret(secret, guessable=False), records.pack(filed))
    latest = next(contests.in_pieces(reversed(sealed), limits.EVENTS_PER_STEP, PAGE_BYTES))[::-1]
    answer = await asyncio.to_thread(_step, call.caller, head, latest, warnings)
    await contests.create(
        call.redis,
        call.workspace,
        entry,
        sealed,
        contest,
        secret,
        once=call.once,
        answer=receipt_for(head, len(latest), warnings),
        filing=filed,
    )
    await careers.catch_up(call, entry.id, careers.stored_in(contest))
    return answer


def _step(caller: Caller, head: Head, sealed: list[bytes], warnings: list[str]) -> Encoded[Step]:
    return encoded(step_for(caller, head, contests.decode_events(sealed), warnings))


def _hidden_later(then: Contest, now: Contest) -> list[str]:
    hidden = {sheet.id for sheet, fighter in zip(now.sheets, now.fighters, strict=True) if fighter.hidden}
    unseen = {sheet.id for sheet, fighter in zip(now.sheets, now.fighters, strict=True) if fighter.unseen}
    return [
        f"{seats.label(then, seat)} was {how} only after this event, and so is not {how} here. "
        f"Send an `adjust` with `{how}` before you give out tokens."
        for seat, fighter in enumerate(then.fighters)
        for how, later in (("hidden", hidden), ("unseen", unseen))
        if then.sheets[seat].id in later and not getattr(fighter, how)
    ]
