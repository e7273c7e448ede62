"""What an idempotency key keeps of a step: a reference, from which its answer is made again."""

import asyncio
from collections.abc import Sequence

import msgspec

from upperhand.schemas.base import Record
from upperhand.store.live import contests
from upperhand.store.live.clocks import Clock
from upperhand.store.live.contests import Secret
from upperhand.store.live.heads import Head
from upperhand.usecases.access.visibility import brief_step_for, step_for
from upperhand.usecases.answers import encoded
from upperhand.usecases.contests.histories import take_memory
from upperhand.usecases.context import CallContext

# Any other receipt is the answer itself. None begins so, being JSON.
_MARK = b"@"


class _Reference(Record):
    """The step's events, and all that its answer showed which may have changed since."""

    contest: str
    after: int
    version: int
    secret: Secret
    filed: bytes
    warnings: Sequence[str]
    choices: Sequence[str] = ()
    clock: Clock | None = None
    with_state: bool = True


def receipt_for(
    head: Head, events: int, warnings: Sequence[str], choices: Sequence[str] = (), with_state: bool = True
) -> bytes:
    """For the step of the last so many `events`, which led to `head`."""
    version, secret = head.contest.version, msgspec.structs.replace(head.secret, text="")
    reference = _Reference(
        head.id, version - events, version, secret, head.filed, warnings, choices, head.clock, with_state
    )
    return _MARK + msgspec.json.encode(reference)


async def first_answer(call: CallContext, receipt: bytes) -> bytes:
    if not receipt.startswith(_MARK):
        return receipt
    step = msgspec.json.decode(receipt[len(_MARK) :], type=_Reference)
    await take_memory(call, await call.contests.head(call.workspace, step.contest), step.version - step.after)
    contest = await contests.load(call.redis, call.workspace, step.contest, step.version)
    pieces = contests.read_span(call.redis, call.workspace, step.contest, step.after, step.version)
    sealed = [event async for piece in pieces for event in piece]
    head = Head(call.workspace, step.contest, contest, "", step.secret, step.filed, step.clock)
    answer = step_for if step.with_state else brief_step_for
    return await asyncio.to_thread(
        lambda: encoded(
            answer(call.caller, head, contests.decode_events(sealed), step.warnings, step.choices)
        )
    )
