"""Which workers may take which jobs.

A job is enqueued in its release's generation. A worker takes jobs of its own generation and of earlier ones,
so it finishes what an upgrade left, and never meets a job that it would misread.
"""

from upperhand.schemas.base import RULES_VERSION
from upperhand.store.core import names, upgrades

# Raise this in a release whose plans, set-ups or counts hold anything that the last release does not know.
JOB_FORMAT = 3

# Rises with either number.
GENERATION = JOB_FORMAT + RULES_VERSION - 1
GENERATIONS = range(1, GENERATION + 1)


def generation_key(name: str, generation: int = GENERATION) -> str:
    return f"{names.PREFIX}:{upgrades.generation_scope(generation)}:{name}"
