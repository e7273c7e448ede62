"""What a study varies: one contest's set-up, or a whole adventure. The two are told apart only here."""

from math import ceil
from typing import Any, Protocol

from upperhand.analysis.adventures.verdicts import adventure_verdict
from upperhand.analysis.adventures.warnings import warnings_for_adventure
from upperhand.analysis.planning.plans import check_work
from upperhand.analysis.simulations.verdicts import AS_WRITTEN, verdict_of
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.rules.rulesets.fields import within
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import warnings_for
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.simulations import Verdict
from upperhand.schemas.jobs.tally import AdventureTally, Tally
from upperhand.schemas.setup.adventures import Adventure, ResolvedAdventure
from upperhand.schemas.setup.setups import ResolvedSetup, Setup

Subject = Setup | Adventure
Resolved = ResolvedSetup | ResolvedAdventure
SubjectTally = Tally | AdventureTally


class HasSubject(Protocol):
    @property
    def contest(self) -> Setup | None: ...

    @property
    def adventure(self) -> Adventure | None: ...


def subject_of(holder: HasSubject) -> Subject:
    if holder.contest and holder.adventure:
        raise Invalid("give a contest or an adventure, not both", field="adventure")
    subject = holder.contest or holder.adventure
    if subject is None:
        raise Invalid("there is nothing to play; give a contest or an adventure", field="contest")
    return subject


def as_fields(subject: Subject) -> dict[str, Any]:
    """`contest` and `adventure`, one of which is None."""
    return {"contest": None, "adventure": None, field_name(subject): subject}


def field_name(subject: Subject) -> str:
    return "adventure" if isinstance(subject, Adventure) else "contest"


def resolved_of(subject: Subject, *, as_stored: bool = False) -> Resolved:
    return (
        resolve_adventure(subject)
        if isinstance(subject, Adventure)
        else resolve(subject, as_stored=as_stored)
    )


def checked(subject: Subject) -> Resolved:
    """`resolved_of`, with refusals that name their field in the request."""
    with within(field_name(subject)):
        return resolved_of(subject)


def contests_in(resolved: Resolved) -> list[ResolvedSetup]:
    if isinstance(resolved, ResolvedSetup):
        return [resolved]
    return [scene.setup for scene in resolved.scenes if scene.setup]


def sides_in(resolved: Resolved) -> list[str]:
    """Those that `as_tally` counts by. An adventure's second side wins when the party is defeated."""
    if isinstance(resolved, ResolvedSetup):
        return [side.name for side in resolved.sides]
    party = contests_in(resolved)[0].sides[0].name
    return [party, "Their foes" if party == "Foes" else "Foes"]


def tally_type(subject: Subject) -> type[SubjectTally]:
    return AdventureTally if isinstance(subject, Adventure) else Tally


def warnings_of(subject: Subject, resolved: Resolved) -> list[str]:
    if isinstance(subject, Adventure) and isinstance(resolved, ResolvedAdventure):
        return warnings_for_adventure(subject, resolved)
    assert isinstance(subject, Setup)
    return warnings_for(subject, contests_in(resolved)[0])


def judge(resolved: Resolved, count: SubjectTally, side: int = 0, tactics: str = AS_WRITTEN) -> Verdict:
    if isinstance(resolved, ResolvedAdventure) and isinstance(count, AdventureTally):
        return adventure_verdict(resolved, count, tactics)
    assert isinstance(count, Tally)
    return verdict_of(contests_in(resolved)[0], count, side, tactics)


def check_subject_work(variants: int, trials: int, largest: Resolved, field: str = "trials") -> None:
    sizes = [
        (sum(len(side.contestants) for side in setup.sides), setup.max_rounds)
        for setup in contests_in(largest)
    ]
    seats = sum(size for size, _ in sizes)
    rounds = ceil(sum(size * rounds for size, rounds in sizes) / seats)
    check_work(trials, seats, rounds, field, runs=variants)
