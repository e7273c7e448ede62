"""What the plans of batches, balances, weighings and coachings share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from msgspec.structs import replace

from upperhand.analysis.planning.kept import KeptPlan
from upperhand.analysis.planning.plans import Count, Result
from upperhand.analysis.study.subjects import Resolved, Subject, resolved_of, sides_in
from upperhand.rules import names
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.common import Progress
from upperhand.schemas.jobs.studies import StudyRecord, StudyRequest, StudySummary
from upperhand.schemas.setup.setups import ResolvedSetup

SEEDS = 2**32


class StudyPlan(KeptPlan[Count, Result], kw_only=True):
    """`trials` is the most that one variant is given. Only a stored plan can be without `details`."""

    details: bool = False

    record_type = StudyRecord
    summary_type = StudySummary

    def resolved(self, subject: Subject) -> Resolved:
        """A plan with no `details` keeps its spellings, so that its trials replay as they were counted."""
        return resolved_of(subject, as_stored=not self.details)

    @property
    def most_stages(self) -> int:
        return 1

    @property
    def record(self) -> StudyRecord:
        return StudyRecord(
            seed=self.seed,
            trials=self.trials,
            most_stages=self.most_stages,
            rules_version=self.subject.rules_version,
        )

    @staticmethod
    def summary(entry: Entry, record: StudyRecord, progress: Progress) -> StudySummary:
        """Stages count alike towards `progress`, which jumps those that turn out not to be needed."""
        stages_done = progress.stage + progress.stage_done / max(1, progress.stage_trials)
        return StudySummary(
            id=entry.id,
            name=entry.name,
            created=entry.created,
            status=progress.status,
            progress=1.0 if progress.status == "done" else stages_done / record.most_stages,
            seed=record.seed,
            trials=record.trials,
            trials_done=progress.trials_done,
            rules_version=record.rules_version,
            error=progress.error,
        )

    def shown(
        self, entry: Entry, record: StudyRecord, progress: Progress, result: Result | None
    ) -> StudySummary:
        return replace(self.view(self.summary(entry, record, progress), result), choices=self.choices)

    def warnings_with(self, found_in_play: str | None) -> list[str]:
        return [*self.warnings, found_in_play] if found_in_play else self.warnings

    def view(self, summary: StudySummary, result: Result | None) -> StudySummary:
        """The study as a client sees it."""
        raise NotImplementedError


def seed_of(request: StudyRequest, spare_seed: int) -> int:
    return spare_seed if request.seed is None else request.seed


def prefixes(first: int, most: int, growth: int) -> list[int]:
    """The numbers of trials at which a search stops to look: fixed, so no result depends on the workers."""
    sizes = [min(first, most)]
    while sizes[-1] < most:
        sizes.append(min(sizes[-1] * growth, most))
    return sizes


def find_side(setup: Resolved, name: str | None) -> int:
    """An adventure is judged for its party alone."""
    known = sides_in(setup)[: None if isinstance(setup, ResolvedSetup) else 1]
    return 0 if name is None else known.index(names.choose(name, known, "a side", "side"))


def percent(rate: float) -> str:
    return f"{100 * rate:.1f} %"


@contextmanager
def inside_contest(moved: Mapping[str, str] | None = None) -> Iterator[None]:
    """Give a refusal about a set-up the path that its field has in the request.

    That is under `contest`, unless it starts with a key of `moved`, which maps to its start in the request.
    """
    try:
        yield
    except Invalid as error:
        inner = error.field or ""
        start = next((start for start in moved or {} if inner.startswith(start)), None)
        outer = moved[start] + inner.removeprefix(start) if moved and start else f"contest.{inner}"
        detail = error.detail.removeprefix(f"{inner}: ")
        raise Invalid(detail, field=outer.rstrip("."), code=error.code) from None
