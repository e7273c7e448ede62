"""Starting a contest, and carrying out a command: decide, seal, append, and again if another came first."""

import asyncio
import secrets
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from upperhand.formats.telling.sentences import names_in, narrate
from upperhand.formats.telling.wording import count
from upperhand.history.chain import seal
from upperhand.rules.decide import decide, start
from upperhand.rules.luck.chance import Chance, secret_for_seed
from upperhand.rules.meaning.commands import command_as_meant
from upperhand.rules.meaning.setups import as_meant, texts_of
from upperhand.rules.notices.steps import step_warnings
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import warnings_for
from upperhand.schemas import limits
from upperhand.schemas.access import Caller
from upperhand.schemas.campaign.recaps import Filing, NewContest
from upperhand.schemas.commands import Auto, Command, End, Join, Reopen, RollInitiative, Timeout, Undo
from upperhand.schemas.errors import Refusal, WrongMoment
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.history import Undoable
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import State, Step
from upperhand.schemas.setup.setups import Setup
from upperhand.store.access import grants
from upperhand.store.core import names, records, settings
from upperhand.store.core.catalogue import new_entry
from upperhand.store.core.commit import Expectation
from upperhand.store.library import carrying
from upperhand.store.library.inline import inline_contestants, inline_setup
from upperhand.store.live import contests, room
from upperhand.store.live.contests import Secret
from upperhand.store.live.filing import tidy_tags
from upperhand.store.live.heads import Head
from upperhand.telemetry.metrics import APPEND_SECONDS
from upperhand.usecases.access import blind_moves, players
from upperhand.usecases.access.visibility import brief_step_for, state_for, step_for
from upperhand.usecases.answers import Encoded, encoded
from upperhand.usecases.campaign import careers
from upperhand.usecases.contests.histories import take_memory
from upperhand.usecases.contests.receipts import receipt_for
from upperhand.usecases.contests.winding import wound
from upperhand.usecases.context import CallContext, attempts, author

CONTESTANTS_ON_THE_LOOP = 16


class _Played(NamedTuple):
    head: Head
    sealed: list[bytes]
    answer: Encoded[Any]
    warnings: Sequence[str]
    choices: Sequence[str]
    expect: Sequence[Expectation] = ()

    def receipt(self, call: CallContext, with_state: bool = True) -> bytes:
        return (
            receipt_for(self.head, len(self.sealed), self.warnings, self.choices, with_state)
            if call.once
            else b""
        )


async def start_contest(call: CallContext, setup: Setup) -> Encoded[Step]:
    filing = Filing(tags=tidy_tags(setup.tags) if isinstance(setup, NewContest) else ())
    setup = await inline_setup(call.redis, call.workspace, setup)
    entry = new_entry(setup.name)
    played = await asyncio.to_thread(_first_step, call.caller, entry.id, setup, filing)
    head = played.head
    await contests.create(
        call.redis,
        call.workspace,
        entry,
        played.sealed,
        head.contest,
        head.secret.text,
        once=call.once,
        answer=played.receipt(call),
        filing=filing,
        clock=head.clock,
    )
    call.contests.keep(head)
    await careers.catch_up(call, entry.id, careers.stored_in(head.contest))
    return played.answer


def _first_step(caller: Caller, contest_id: str, setup: Setup, filing: Filing) -> _Played:
    setup, choices = as_meant(setup)
    resolved = resolve(setup)
    secret = secrets.token_hex(32) if setup.seed is None else secret_for_seed(setup.seed)
    events, contest = start(resolved, Chance(secret))
    kept = Secret(secret, guessable=setup.seed is not None)
    unsealed = Head(caller.workspace, contest_id, contest, "", kept, records.pack(filing))
    return _sealed(caller, unsealed, events, contest, warnings_for(setup, resolved), texts_of(choices))


async def read_state(call: CallContext, contest_id: str, at: int | None = None) -> State:
    if seen := call.contests.last_seen(call.workspace, contest_id):
        await take_memory(call, seen, seen.contest.version if at else 0, contests.BYTES_PER_READ)
    earlier = await contests.load(call.redis, call.workspace, contest_id, at) if at else None
    return state_for(call.caller, await call.contests.head(call.workspace, contest_id), earlier)


async def run_command(
    call: CallContext, contest_id: str, command: Command, *, with_state: bool = True
) -> Encoded[Any]:
    """The answer is a `Step`, or without the state a `BriefStep`."""
    players.check_role(call.caller, command)
    if isinstance(command, Join):
        setup = (await call.contests.head(call.workspace, contest_id)).contest.setup
        joining = await inline_contestants(call.redis, call.workspace, command.contestants, setup)
        command = replace(command, contestants=joining)
    if (seen := call.contests.last_seen(call.workspace, contest_id)) and _is_crowded(seen.contest):
        await take_memory(call, seen, 1)
    async with call.contests.lock(call.workspace, contest_id):
        head = call.contests.last_seen(call.workspace, contest_id)
        for _ in attempts("contest"):
            is_fresh = head is None
            head = head or await call.contests.head(call.workspace, contest_id)
            try:
                played = await _play(call, head, command, with_state)
            except Refusal:
                # Another process may have moved the contest on to where the command is legal.
                if is_fresh or head is (head := await call.contests.head(call.workspace, contest_id)):
                    raise
                continue
            is_bounded = call.caller.contest and not isinstance(command, End)
            if is_bounded and room.is_check_due(played.head.contest.version, played.sealed):
                await room.require_room_to_play(call.redis, call.caller, contest_id)
            began = time.perf_counter()
            stored = await call.contests.append(
                head, played.head, played.sealed, call.once, played.receipt(call, with_state), played.expect
            )
            APPEND_SECONDS.observe(time.perf_counter() - began)
            if stored:
                break
            head = None
    if played.head.contest.outcome:
        await careers.catch_up(call, contest_id, careers.stored_in(played.head.contest))
    return played.answer


async def undoable(call: CallContext, contest_id: str) -> Undoable:
    """What an `undo` would take back now, or once the contest has ended a `reopen`."""
    head = await call.contests.head(call.workspace, contest_id)
    contest = head.contest
    if not contest.undo_to or head.is_shared_trial:
        return Undoable(version=contest.version, text="There is no step to take back.")
    if contest.outcome:
        try:
            await carrying.refuse_if_carried(call.redis, call.workspace, contest_id)
        except WrongMoment:
            return Undoable(
                version=contest.version,
                text="This ending has been carried back. To reopen it, first undo that for each character.",
                carried_back=True,
                not_carried=tuple(await carrying.left_behind(call.redis, call.workspace, contest_id)),
            )
    last, step = min(contest.version, contest.undo_to + 2 * limits.EVENTS_PER_STEP), list[Event]()
    async for piece in contests.read_span(call.redis, call.workspace, contest_id, contest.undo_to, last):
        later = await asyncio.to_thread(contests.decode_events, piece)
        step += [event for event in later if event.step == contest.undo_to + 1]
        if later[-1].step != contest.undo_to + 1:
            break
    if not step:
        raise contests.CONTESTS.not_found(contest_id)
    (first,) = narrate(step[:1], names_in(contest))
    more = f" And {count(len(step) - 1, 'event')} after that." if step[1:] else ""
    return Undoable(
        version=contest.version,
        command="reopen" if contest.outcome else "undo",
        first=first.seq,
        last=step[-1].seq,
        text=f"{first.text}{more}",
    )


async def _play(call: CallContext, head: Head, command: Command, with_state: bool) -> _Played:
    contest = head.contest
    if head.is_shared_trial:
        raise WrongMoment(
            "this is a shared trial, which stays as it was played; fork it to play on", code="shared_trial"
        )
    if command.expected_version not in (None, contest.version):
        raise WrongMoment(
            f"the contest is at version {contest.version}, not {command.expected_version}; "
            "read its state again, and send the command if it still applies",
            field="expected_version",
            code="stale_version",
        )
    earlier, expect = None, []
    if isinstance(command, Reopen if contest.outcome else Undo) and contest.undo_to:
        earlier = await contests.load(call.redis, head.workspace, head.id, at=contest.undo_to)
    if isinstance(command, Reopen) and contest.outcome:
        expect = await carrying.refuse_if_carried(call.redis, head.workspace, head.id)
        # The ending revealed the secret, and with it every roll to come.
        head = head._replace(secret=replace(head.secret, text=secrets.token_hex(32)))
    if isinstance(command, RollInitiative) and not call.caller.is_gm:
        tokens = await grants.granted(call.redis, head.workspace, head.id)
        command = players.waiting_for_others(call.caller, contest, command, tokens)
    if _is_brief(contest, command):
        played = _next_step(call.caller, head, command, earlier, with_state)
    else:
        played = await asyncio.to_thread(_next_step, call.caller, head, command, earlier, with_state)
    return played._replace(expect=expect) if expect else played


def _is_crowded(contest: Contest) -> bool:
    return len(contest.fighters) > CONTESTANTS_ON_THE_LOOP


def _is_brief(contest: Contest, command: Command) -> bool:
    """Whether the step is sure to be a few events. Automatic play may run to thousands."""
    return (
        not isinstance(command, Auto | Timeout | Join)
        and getattr(command, "control", None) != "auto"
        and not _is_crowded(contest)
        and all(fighter.control == "manual" for fighter in contest.fighters)
    )


def _next_step(
    caller: Caller, head: Head, command: Command, earlier: Contest | None, with_state: bool = True
) -> _Played:
    command = players.checked(caller, head.contest, command)
    with blind_moves.discreet_refusals(caller, head.contest):
        command, choices = command_as_meant(head.contest, command)
        events, contest = decide(head.contest, command, Chance(head.secret.text), earlier)
    most = settings.EVENTS_PER_CONTEST.value_or(limits.EVENTS_PER_CONTEST)
    if contest.version >= most and not isinstance(command, End):
        raise WrongMoment(
            f"a contest holds at most {most:,} events; send `end`, and start another", code="contest_full"
        )
    first = events[0]
    if not head.secret.first_secret_note and contests.first_secret_note_in([first]):
        head = head._replace(secret=replace(head.secret, first_secret_note=first.seq))
    warnings = step_warnings(contest, first)
    return _sealed(caller, head, events, contest, warnings, choices, with_state)


def _sealed(
    caller: Caller,
    before: Head,
    events: list[Event],
    contest: Contest,
    warnings: Sequence[str],
    choices: Sequence[str],
    with_state: bool = True,
) -> _Played:
    sealed = seal(events, before.hash, names.now(), author(caller))
    clock = wound(before, events, contest, time.time())
    after = before._replace(contest=contest, hash=events[-1].hash or "", clock=clock)
    step = (step_for if with_state else brief_step_for)(caller, after, events, warnings, choices)
    return _Played(after, sealed, encoded(step), warnings, choices)
