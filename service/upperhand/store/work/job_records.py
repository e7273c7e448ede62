"""How a job lies in Redis, for the API and the workers alike.

`plan` never changes. `ledger` is replaced by compare-and-set, in one commit with the `counts` that it
accounts for and the chunks that it cuts. `result` comes last.
"""

from typing import Any, NamedTuple

import msgspec

from upperhand.analysis.planning.ledger import Chunk, Ledger
from upperhand.analysis.planning.plans import JobPlan
from upperhand.analysis.planning.tags import PlanType, plan_type
from upperhand.schemas.base import Record
from upperhand.store.core import names, records, upgrades
from upperhand.store.core.commit import RedisCommand
from upperhand.store.core.connection import AsyncRedis, SyncRedis
from upperhand.store.work import queues
from upperhand.store.work.generations import GENERATIONS, generation_key

PARTS = ("plan", "ledger", "counts", "result")
# The kind of job that lasts only while a request waits for it.
QUESTION = "question"
QUESTION_SECONDS = 600
# The request says every second that it still waits. A question that nobody waits for is dropped.
ASKER_SECONDS = 15

UNFINISHED_KEY = generation_key("unfinished")
ALL_UNFINISHED_KEYS = [generation_key("unfinished", each) for each in GENERATIONS]
TRIALS_PLAYED_KEY = f"{names.PREFIX}:trials-played"


class Job(NamedTuple):
    workspace: str
    kind: str
    id: str

    def key(self, part: str) -> str:
        return names.key(self.workspace, self.kind, self.id, part)

    @property
    def siblings_key(self) -> str:
        """A list of the ids of this workspace's unfinished jobs, or of its questions if this is one."""
        return names.key(self.workspace, "questions" if self.kind == QUESTION else "unfinished")

    @property
    def reserved_key(self) -> str:
        """A hash of the bytes that are set aside for each of this workspace's unfinished jobs."""
        return names.key(self.workspace, "reserved")

    def chunk_id(self, chunk: Chunk) -> str:
        return f"{self.id}-{chunk.number}"


class _StoredPlan(Record):
    """`kind` is the plan's tag."""

    kind: str
    fields: msgspec.Raw


def unpack_plan(data: bytes | str, kind: PlanType | None = None) -> Any:
    """A reader that knows the `kind` is spared the search for it."""
    stored = records.unpack(data, _StoredPlan)
    return msgspec.json.decode(stored.fields, type=kind or plan_type(upgrades.plan_tag(stored.kind)))


def count_field(stage: int, cell: int) -> str:
    return f"{stage}:{cell}"


def opening(
    redis: AsyncRedis, job: Job, plan: JobPlan[Any, Any], quota: int | None = None
) -> list[RedisCommand]:
    """The writes that make a job, and enqueue its first chunk."""
    stored = _StoredPlan(plan.tag, msgspec.Raw(msgspec.json.encode(plan)))
    return [
        ("SET", job.key("plan"), records.pack(stored)),
        ("SADD", UNFINISHED_KEY, msgspec.json.encode(job)),
        ("RPUSH", job.siblings_key, job.id),
        *([("SET", job.key("asker"), 1, "EX", ASKER_SECONDS)] if job.kind == QUESTION else []),
        *advancing(redis, job, Ledger(chunks=(), issued=0), Ledger(quota=quota), queues.INTERACTIVE),
    ]


def dropping(job: Job, ledger: Ledger | None) -> list[RedisCommand]:
    """The writes that leave nothing of a question."""
    chunks = [
        write
        for chunk in (ledger.chunks if ledger else ())
        for write in queues.withdrawing(job.chunk_id(chunk))
    ]
    return [*(("DEL", job.key(part)) for part in (*PARTS, "asker")), *retiring(job), *chunks]


def advancing(
    redis: SyncRedis | AsyncRedis, job: Job, before: Ledger, after: Ledger, queue: str
) -> list[RedisCommand]:
    """The writes that replace a ledger, enqueue its new chunks, and tidy up if the job is over."""
    writes: list[RedisCommand] = [("SET", job.key("ledger"), records.pack(after))]
    for chunk in after.since(before):
        writes += queues.enqueuing(redis, queue, job.chunk_id(chunk), (*job, chunk.number))
    writes += [queues.expiring(job.chunk_id(chunk)) for chunk in before.chunks if chunk not in after.chunks]
    if after.progress.over:
        writes += retiring(job)
        for chunk in before.chunks:
            writes += queues.withdrawing(job.chunk_id(chunk))
    if job.kind == QUESTION:
        writes += [("EXPIRE", job.key(part), QUESTION_SECONDS) for part in PARTS]
    return writes


def retiring(job: Job) -> list[RedisCommand]:
    """The writes after which a job no longer counts as unfinished."""
    member = msgspec.json.encode(job)
    lists = {job.siblings_key, upgrades.shared_job_list(job.workspace)}
    return [
        *(("SREM", key, member) for key in ALL_UNFINISHED_KEYS),
        *(("LREM", key, 0, job.id) for key in lists),
        ("HDEL", job.reserved_key, job.id),
    ]
