"""The state that clients are shown."""

from msgspec.structs import replace

from upperhand.rules.luck import cards
from upperhand.rules.play import powers, seats
from upperhand.rules.play.awaiting import awaiting
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import powers_of, track_size
from upperhand.schemas.position import Contest
from upperhand.schemas.state import ContestantState, SideState, State


def state_of(contest: Contest, id: str) -> State:
    setup = contest.setup
    return State(
        id=id,
        name=setup.name,
        version=contest.version,
        status="active" if contest.outcome is None else "ended",
        ruleset=setup.ruleset,
        stakes=setup.stakes,
        order=setup.order,
        effort=setup.effort,
        vital=setup.harms,
        round=contest.round,
        phase=contest.phase,
        turns=seats.ids(contest, contest.turns),
        awaiting=awaiting(contest),
        sides=tuple(map(SideState, (side.name for side in setup.sides), contest.advantage)),
        contestants=tuple(_contestant(contest, seat) for seat in range(len(contest.sheets))),
        outcome=contest.outcome,
    )


def _contestant(contest: Contest, seat: int) -> ContestantState:
    sheet, fighter = contest.sheets[seat], contest.fighters[seat]
    shared = ContestantState(
        id=sheet.id,
        name=sheet.name,
        side=contest.setup.sides[contest.side_of[seat]].name,
        out=fighter.out is not None,
        control=fighter.control,
        hidden=fighter.hidden,
        yielded=fighter.out == "yielded",
        character=sheet.character,
        damage=fighter.damage,
        fatigue=fighter.fatigue,
        hindrance=fighter.hindrance,
        modifier=fighter.modifier,
        substitute=fighter.substitute,
    )
    if rules_of(contest.setup).has_attributes:
        skills = dict(fighter.traits)
        attributes = {name: skills.pop(name) for name in sheet.attributes}
        return replace(shared, attributes=attributes, skills=skills)
    tracks = {track: track_size(sheet, track) for track in cards.TRACK_QUALITIES}
    own = powers_of(sheet)
    return replace(
        shared,
        qualities={name: int(level) for name, level in sheet.qualities.items()},
        powers={name: int(power.level) for name, power in own.items()},
        wounds={track: size - fighter.traits[track] for track, size in tracks.items()},
        tracks=tracks,
        power_uses={
            name: powers.uses_left(power, fighter, name)
            for name, power in own.items()
            if power.uses is not None
        },
    )
