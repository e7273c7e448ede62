"""Deciding every step of a log again, to see that it holds what the rules give and nothing else."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from upperhand.formats.reading.decoding import decode_json
from upperhand.history.exports import BadLog, LogFile, chained_events, difference, read_event
from upperhand.rules import implied
from upperhand.rules.decide import Decision, decide, fork, opening, start
from upperhand.rules.evolve import evolve, replay
from upperhand.rules.luck.chance import Chance, chance_for, commitment_to, secret_for_seed
from upperhand.rules.luck.logged_chance import LoggedChance
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas import commands, limits
from upperhand.schemas.errors import Refusal, TooLarge
from upperhand.schemas.play.events import ContestEnded, ContestStarted, Event, Forked, Reopened
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.setups import Setup

# No step comes near this, so one that reaches it has a bad event before then.
LONGEST_STEP_EVENTS = 5 * limits.EVENTS_PER_STEP
# A step that a fork cut short is decided whole, so a small file could otherwise cost hours.
MOST_CUT_EVENTS = 250 * limits.EVENTS_PER_STEP
SECRET_CHARS = 200

_COMMITTING = (ContestStarted, Forked, Reopened)
_COMMITMENT = re.compile("[0-9a-f]{64}")
_ENDING = re.compile(b'"contest_ended"')


class Audited(NamedTuple):
    """A sound step and the state after it. With no `secret`, the server's rolls were taken as logged."""

    events: list[Event]
    contest: Contest
    secret: str | None


def audit(log: LogFile) -> Iterator[Audited]:
    """Each step once it is found sound. Raises `BadLog` at the first event that is not."""
    auditor = _Auditor(_revealed_secrets(log))
    step: list[Event] = []
    events = chained_events(log)
    while True:
        try:
            event = next(events, None)
        except BadLog:
            if step:
                auditor.check(step, may_be_cut=True)
            raise
        if step and (event is None or event.command or len(step) >= LONGEST_STEP_EVENTS):
            yield auditor.check(step, may_be_cut=isinstance(event, Forked))
            step = []
        if event is None:
            return
        step.append(event)


def _revealed_secrets(log: LogFile) -> Iterator[str]:
    """Those of every ending, since a contest may be reopened. The audit names a bad one in its turn."""
    for seq, raw in enumerate(log.events, 1):
        if seq == len(log.events) or _ENDING.search(memoryview(raw)):
            with suppress(BadLog):
                event = read_event(raw, seq)
                if isinstance(event, ContestEnded) and event.secret and len(event.secret) <= SECRET_CHARS:
                    yield event.secret


class _Auditor:
    def __init__(self, revealed: Iterable[str]) -> None:
        self._secrets = {commitment_to(secret): secret for secret in revealed}
        self._spent: set[str] = set()
        self._contest: Contest | None = None
        self._undoable: dict[int, Contest] = {}
        self._cut_events = 0

    def check(self, logged: list[Event], *, may_be_cut: bool) -> Audited:
        """A fork may have cut the step short."""
        before, first = self._contest, logged[0]
        try:
            begun = before or self._begin(first)
            secret = self._secrets.get(begun.commitment)
            chance = LoggedChance(begun, logged) if secret is None else chance_for(secret)
            decided, after = self._decide(before, first, chance) if before else start(begun.setup, chance)
        except BadLog:
            raise
        except Refusal as refusal:
            what = "command" if before else "set-up"
            cause = refusal.detail.partition(";")[0]
            raise BadLog(first.seq, f"holds a {what} that the rules refuse: {cause}") from None
        if implied.heals_damage_first(first, decided[0]):
            decided[0] = replace(decided[0], healed_fatigue=None)
            after = replay(decided, before)
        for event, due in zip(logged, decided, strict=False):
            due.time, due.by, due.hash = event.time, event.by, event.hash
            if secret is None or event != due:
                _compare(event, due, chance)
        if len(logged) > len(decided):
            raise BadLog(first.seq + len(decided), "has no cause: the step before it was over")
        if len(logged) < len(decided):
            if not may_be_cut:
                raise BadLog(logged[-1].seq + 1, f"should be {_kind(decided[len(logged)])}, and is not there")
            self._cut_events += len(decided) - len(logged)
            if self._cut_events > MOST_CUT_EVENTS:
                raise TooLarge(
                    f"by event {logged[-1].seq}, forks have cut off over {MOST_CUT_EVENTS:,} events, which "
                    "is the most that is checked; use a contest with fewer forks behind it",
                    field="events",
                )
            after = replay(logged, before)
        if isinstance(first, _COMMITTING):
            after = replace(after, commitment=first.commitment or "")
        if isinstance(first, Reopened):
            secret = self._secrets.get(first.commitment)
        elif after.outcome:
            self._spent.add(after.commitment)
        self._contest = after
        # Equal to those logged, but an undo among them shares its position with the earlier state.
        return Audited(decided[: len(logged)], after, secret)

    def _begin(self, first: Event) -> Contest:
        """The state at event 1, from a set-up that has been through every check that a new one gets."""
        if not isinstance(first, ContestStarted):
            raise BadLog(1, f"is {_kind(first)}, where a log begins with contest_started")
        setup = resolve(decode_json(msgspec.json.encode(first.setup), Setup), as_stored=True)
        commitment = _commitment(first)
        if setup.seed is not None:
            secret = secret_for_seed(setup.seed)
            if commitment != commitment_to(secret):
                raise BadLog(1, "has a commitment that is not the one that its seed gives")
            self._secrets[commitment] = secret
        return evolve(None, opening(setup, commitment))

    def _decide(self, before: Contest, first: Event, chance: Chance) -> Decision:
        command = first.command
        if isinstance(first, Forked):
            _commitment(first)
            if not (len(first.origin) <= limits.NAME_CHARS and first.origin.isprintable()):
                raise BadLog(first.seq, "is malformed: its origin is no id")
            self._undoable.clear()
            return fork(before, first.origin, chance)
        if command is None or isinstance(command, commands.Start | commands.Fork):
            raise BadLog(first.seq, "has no cause: it holds no command that could be sent at that point")
        if isinstance(first, Reopened) and _commitment(first) in self._spent:
            raise BadLog(first.seq, "reopens the contest under a secret that an ending had revealed")
        if isinstance(command, commands.Undo | commands.Reopen):
            return decide(before, command, chance, self._undoable.pop(before.undo_to, None))
        self._undoable[before.version] = before
        return decide(before, command, chance)


def _commitment(event: ContestStarted | Forked | Reopened) -> str:
    if event.commitment is None or not _COMMITMENT.fullmatch(event.commitment):
        raise BadLog(event.seq, "is malformed: its commitment is no SHA-256 in hex")
    return event.commitment


def _compare(event: Event, due: Event, chance: Chance) -> None:
    if type(event) is not type(due):
        raise BadLog(event.seq, f"is {_kind(event)}, where the rules give {_kind(due)}")
    if isinstance(chance, LoggedChance):
        if event.seq in chance.impossible:
            raise BadLog(event.seq, f"holds a roll that cannot happen: {chance.impossible[event.seq]}")
        if isinstance(event, ContestEnded):
            raise BadLog(event.seq, "does not reveal the secret that the contest was committed to")
    if isinstance(due, _COMMITTING) and isinstance(event, _COMMITTING):
        due.commitment = event.commitment or ""
    if event != due and (found := difference(msgspec.json.encode(event), msgspec.json.encode(due))):
        path, logged, given = found
        source = "the rules" if isinstance(chance, LoggedChance) else "the rules and the secret"
        raise BadLog(event.seq, f"is not what was played: {path} is {logged}, where {source} give {given}")


def _kind(event: Event) -> str:
    return str(event.__struct_config__.tag)
