"""What a sound log proves: which rolls were checked, which could not be, and where the GM stepped in."""

from collections import Counter
from collections.abc import Iterable, Sequence

from upperhand.formats.sentences import names_in, narrate
from upperhand.history.audit import Audited
from upperhand.schemas import events as e
from upperhand.schemas.history import Inheritance, Verification


def findings(steps: Iterable[Audited]) -> Verification:
    """The sum of an audit's steps."""
    table_rolls: list[int] = []
    inherited: list[Inheritance] = []
    interventions: list[e.Event] = []
    # Since the last fork: the server's rolls, by whether their secret is known.
    rolls, since, checked = Counter[bool](), 1, False
    for step in steps:
        for event in step.events:
            if isinstance(event, e.Forked):
                inherited.append(
                    Inheritance(
                        origin=event.origin,
                        first=since,
                        last=event.seq - 1,
                        rolls=rolls.total(),
                        checked=checked,
                    )
                )
                rolls, since, checked = Counter(), event.seq, False
                continue
            checked = step.secret is not None
            rolls[checked] += server_rolls_in(event)
            if any(roll.source == "table" for roll in rolls_in(event)):
                table_rolls.append(event.seq)
            if _is_intervention(event):
                interventions += narrate([event], names_in(step.contest))
    contest = step.contest
    return Verification(
        events=contest.version,
        head=step.events[-1].hash or "",
        commitment=contest.commitment,
        outcome=contest.outcome,
        secret_from=("ending" if contest.outcome else "seed") if checked else None,
        rolls_checked=rolls[True],
        rolls_unrevealed=rolls[False],
        table_rolls=table_rolls,
        inherited=inherited,
        interventions=interventions,
    )


def server_rolls_in(event: e.Event) -> int:
    return sum(roll.source == "server" for roll in rolls_in(event))


def rolls_in(event: e.Event) -> list[e.Roll | e.Rolled]:
    """Those that were left to chance, as a flat number is not."""
    return [roll for roll in _rolls_in(event) if roll.faces or roll.card or roll.total is not None]


def _rolls_in(event: e.Event) -> Sequence[e.Roll | e.Rolled]:
    if isinstance(event, e.InitiativeRolled):
        return event.rolls
    if isinstance(event, e.Effect) and event.damage_roll:
        return [event.damage_roll]
    if isinstance(event, e.Aided):
        return [*([event.check] if event.check else []), *event.heal_rolls.values()]
    return [event] if isinstance(event, e.Rolled) else []


def _is_intervention(event: e.Event) -> bool:
    if isinstance(event, e.ContestEnded):
        return event.outcome.reason == "ended_by_gm"
    return isinstance(event, e.Undone | e.Reopened | e.Adjusted | e.Ruled | e.Joined)
