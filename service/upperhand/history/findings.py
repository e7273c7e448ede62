"""What a sound log proves: which rolls were checked, which could not be, and where the GM stepped in."""

from collections.abc import Iterable, Sequence

from upperhand.formats.telling.sentences import names_in, narrate
from upperhand.history.audit import Audited
from upperhand.schemas.play import events as e
from upperhand.schemas.play.history import Inheritance, Verification

_INTERVENTIONS = {e.Undone, e.Reopened, e.Adjusted, e.Ruled, e.Joined}


def findings(steps: Iterable[Audited]) -> Verification:
    """The sum of an audit's steps."""
    table_rolls: list[int] = []
    inherited: list[Inheritance] = []
    interventions: list[e.Event] = []
    # Since the last fork: the server's rolls, by whether their secret is known.
    rolls, since, checked = {True: 0, False: 0}, 1, False
    for step in steps:
        for event in step.events:
            if type(event) is e.Forked:
                inherited.append(
                    Inheritance(
                        origin=event.origin,
                        first=since,
                        last=event.seq - 1,
                        rolls=sum(rolls.values()),
                        checked=checked,
                    )
                )
                rolls, since, checked = {True: 0, False: 0}, event.seq, False
                continue
            checked = step.secret is not None
            for roll in rolls_in(event):
                if roll.source == "server":
                    rolls[checked] += 1
                elif event.seq not in table_rolls[-1:]:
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


def unfinished(last: int) -> str:
    """Every beginning of a sound log is sound, so an audit cannot tell that one was cut."""
    return (
        f"This log stops at event {last:,}, before the contest ends: it was still being played, "
        "or the rest has been cut off."
    )


def server_rolls_in(event: e.Event) -> int:
    return sum(roll.source == "server" for roll in rolls_in(event))


def rolls_in(event: e.Event) -> list[e.Roll | e.Rolled]:
    """Those that were left to chance, as a flat number is not."""
    made: Sequence[e.Roll | e.Rolled]
    if type(event) is e.Acted or type(event) is e.Reacted:
        made = [event]
    elif type(event) is e.Effect and event.damage_roll:
        made = [event.damage_roll]
    elif type(event) is e.InitiativeRolled:
        made = event.rolls
    elif type(event) is e.Aided:
        made = [*([event.check] if event.check else []), *event.heal_rolls.values()]
    else:
        return []
    return [roll for roll in made if roll.faces or roll.card or roll.total is not None]


def _is_intervention(event: e.Event) -> bool:
    if type(event) is e.Reordered:
        return event.how != "delayed"
    if type(event) is e.ContestEnded:
        return event.outcome.reason == "ended_by_gm"
    return event.overruled or type(event) in _INTERVENTIONS
