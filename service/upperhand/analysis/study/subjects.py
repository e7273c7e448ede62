"""What a study varies: one contest's set-up, or a whole adventure. The two are told apart only here."""

from typing import Any, TypeVar

from msgspec.structs import replace

from upperhand.analysis.adventures.verdicts import adventure_verdict
from upperhand.analysis.adventures.warnings import warnings_for_adventure
from upperhand.analysis.simulations.verdicts import AS_WRITTEN, verdict_of
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.rules.meaning.setups import as_meant, texts_of
from upperhand.rules.rulesets.fields import within
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import warnings_for
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.simulations import Verdict
from upperhand.schemas.jobs.tally import AdventureTally, Tally
from upperhand.schemas.setup.adventures import Adventure, ResolvedAdventure
from upperhand.schemas.setup.setups import ResolvedSetup, Setup

Asked = TypeVar("Asked")
Subject = Setup | Adventure
Resolved = ResolvedSetup | ResolvedAdventure
SubjectTally = Tally | AdventureTally

# A worker packs all of them before it can play one trial, and cannot be stopped meanwhile.
ADVENTURE_PARTS = 25_000


def subject_of(holder: object) -> Subject:
    """Of a request, a plan or a result that has a `contest`, an `adventure`, or a field for each."""
    contest, adventure = getattr(holder, "contest", None), getattr(holder, "adventure", None)
    if contest and adventure:
        raise Invalid("give a contest or an adventure, not both", field="adventure")
    subject: Subject | None = contest or adventure
    if subject is None:
        raise Invalid("there is nothing to play; give a contest or an adventure", field="contest")
    return subject


def request_as_meant(request: Asked) -> tuple[Asked, list[str]]:
    """With what was chosen for it. A batch's roster is left to its planner, which reads the files."""
    read: Any = request
    subject = getattr(request, "adventure", None) or getattr(request, "contest", None)
    if subject is None or (isinstance(subject, Setup) and not subject.sides):
        return request, []
    with within(field_name(subject)):
        meant, choices = as_meant(subject)
    return replace(read, **{field_name(subject): meant}), texts_of(choices)


def as_fields(subject: Subject) -> dict[str, Any]:
    """`contest` and `adventure`, one of which is None."""
    return {"contest": None, "adventure": None, field_name(subject): subject}


def field_name(subject: Subject | Resolved) -> str:
    return "adventure" if isinstance(subject, Adventure | ResolvedAdventure) else "contest"


def resolved_of(subject: Subject, *, as_stored: bool = False) -> Resolved:
    return (
        resolve_adventure(subject)
        if isinstance(subject, Adventure)
        else resolve(subject, as_stored=as_stored)
    )


def checked(subject: Subject) -> Resolved:
    """`resolved_of`, for a new job, with refusals that name their field in the request."""
    with within(field_name(subject)):
        if isinstance(subject, Adventure):
            _check_parts(subject)
        return resolved_of(subject)


def _check_parts(adventure: Adventure) -> None:
    parts = sum(
        each.count * (1 + len(each.attacks) + len(each.aids) + len(each.powers))
        for scene in adventure.scenes
        for each in (*adventure.party.contestants, *scene.foes)
    )
    if parts > ADVENTURE_PARTS:
        raise Invalid(
            f"they hold {parts:,} contestants, moves and powers, with the party counted in each, and the "
            f"limit is {ADVENTURE_PARTS:,}; use fewer copies or moves, or split the adventure in two",
            field="scenes",
            code="too_much_work",
        )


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
