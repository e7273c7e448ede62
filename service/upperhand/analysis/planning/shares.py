"""How much of the workers one job gets. A workspace's jobs divide one share, however many they are."""

from dataclasses import dataclass
from math import ceil

# A chunk's time is the longest that a cancelled job keeps a worker, or that a new one waits for it.
# Each chunk also costs some 15 ms of bookkeeping, and odds may have to wait for two within their second.
SLICE_SECONDS = 0.4
LEAST_SLICE_SECONDS = 0.04
# A stage begins on one worker: long enough to finish a small one, and no longer.
OPENING_SECONDS = 0.003
INTERACTIVE_SECONDS = 2.0


@dataclass(frozen=True)
class Share:
    """`jobs` is the number of unfinished jobs in the workspace."""

    workers: int
    jobs: int

    @property
    def window(self) -> int:
        """How many chunks the job keeps enqueued."""
        return ceil(self.workers / self.jobs)

    @property
    def slice_seconds(self) -> float:
        return max(LEAST_SLICE_SECONDS, SLICE_SECONDS * min(1.0, self.workers / self.jobs))

    def is_interactive(self, busy_seconds: float) -> bool:
        """A job goes ahead of the long ones until it proves to be one."""
        return busy_seconds < INTERACTIVE_SECONDS / self.jobs
