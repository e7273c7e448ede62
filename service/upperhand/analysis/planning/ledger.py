"""Which trials of a job are still owed, and who has been asked for them.

A stage's cells lie end to end on one line of trials. A chunk is a stretch of that line. Whoever plays
it stops when their time is up, and the rest is cut into new chunks; so nobody needs to know beforehand
what a trial costs. A chunk is settled once, under its number.
"""

from itertools import pairwise

from msgspec.structs import replace

from upperhand.schemas.base import Record
from upperhand.schemas.jobs.common import Progress, Status

MAX_ATTEMPTS = 5


class Chunk(Record):
    """With no `end` it opens the stage: it asks the plan what comes next, and begins on it."""

    number: int
    start: int = 0
    end: int | None = None
    failures: int = 0


class Ledger(Record, kw_only=True):
    """`chunks` are those handed out and not settled. `busy_seconds` is the time spent playing.

    `quota` is what the job's workspace may store, which a worker is not otherwise told. `stage_bytes` is what
    the counts of the current stage take.
    """

    progress: Progress = Progress()
    chunks: tuple[Chunk, ...] = (Chunk(0),)
    issued: int = 1
    busy_seconds: float = 0.0
    quota: int | None = None
    stage_bytes: int = 0

    def chunk(self, number: int) -> Chunk | None:
        return next((chunk for chunk in self.chunks if chunk.number == number), None)

    def since(self, earlier: "Ledger") -> list[Chunk]:
        """The chunks that were cut after `earlier`, and so are still to be handed out."""
        return [chunk for chunk in self.chunks if chunk.number >= earlier.issued]


def settle(
    ledger: Ledger,
    chunk: Chunk,
    *,
    size: int,
    reached: int,
    trials: int,
    seconds: float,
    window: int,
    grain: int = 1,
    grown: int = 0,
) -> Ledger:
    """A chunk of a stage of `size` trials was played up to `reached`, and the counts have `grown` by bytes.

    That took fewer `trials` than it passed if cells ended early. What is left of it is cut evenly, at
    multiples of `grain`, into as many chunks as bring the job's open ones up to `window`.
    """
    before, played = ledger.progress, reached - chunk.start
    progress = replace(
        before,
        status="running",
        trials_done=before.trials_done + trials,
        stage=stage_of(ledger, chunk),
        stage_trials=size,
        stage_done=played if chunk.end is None else before.stage_done + played,
    )
    others = tuple(other for other in ledger.chunks if other.number != chunk.number)
    left = (size if chunk.end is None else chunk.end) - reached
    fresh: tuple[Chunk, ...] = ()
    if left:
        pieces = min(left, max(1, window - len(others)))
        cuts = {(reached + left * piece // pieces) // grain * grain for piece in range(1, pieces)}
        bounds = [reached, *sorted(cut for cut in cuts if cut > reached), reached + left]
        fresh = tuple(Chunk(ledger.issued + piece, *span) for piece, span in enumerate(pairwise(bounds)))
    elif not others:
        fresh = (Chunk(ledger.issued),)
    return replace(
        ledger,
        progress=progress,
        chunks=others + fresh,
        issued=ledger.issued + len(fresh),
        busy_seconds=ledger.busy_seconds + seconds,
        stage_bytes=grown + (0 if chunk.end is None else ledger.stage_bytes),
    )


def stage_of(ledger: Ledger, chunk: Chunk) -> int:
    """The stage that a chunk plays in: one that opens a stage is ahead of the job's progress."""
    opens_next = chunk.end is None and ledger.progress.status == "running"
    return ledger.progress.stage + opens_next


def retry(ledger: Ledger, chunk: Chunk, cause: str) -> Ledger:
    """Hand a chunk out again under a new number, or fail the job if it has had all its attempts."""
    if chunk.failures + 1 >= MAX_ATTEMPTS:
        return close(ledger, "failed", f"a chunk failed {MAX_ATTEMPTS} times: {cause}")
    again = replace(chunk, number=ledger.issued, failures=chunk.failures + 1)
    others = tuple(other for other in ledger.chunks if other.number != chunk.number)
    return replace(ledger, chunks=(*others, again), issued=ledger.issued + 1)


def close(ledger: Ledger, status: Status, error: str | None = None) -> Ledger:
    """End the job. Chunks that are still out can no longer be settled."""
    return replace(ledger, progress=replace(ledger.progress, status=status, error=error), chunks=())
