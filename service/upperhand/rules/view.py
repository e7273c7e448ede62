"""The state that clients are shown."""

from msgspec.structs import replace

from upperhand.rules.d20.live.view import with_stat_block
from upperhand.rules.luck import cards
from upperhand.rules.play import conditions, powers, seats, usable
from upperhand.rules.play.awaiting import awaiting
from upperhand.rules.play.cast import cast_of
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import powers_of, track_size
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import Awaiting, ContestantState, SideState, State, TurnClock


def state_of(contest: Contest, id: str, due: tuple[Awaiting, ...] | None = None) -> State:
    """`due` is what is awaited, where `contest` is only the part that someone knows."""
    setup, covered = contest.setup, seats.covered(contest)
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
        vitals=tuple(rules_of(setup).vitals(setup.world)),
        round=contest.round,
        phase=contest.phase,
        turns=seats.ids(contest, contest.turns),
        turn_order=seats.ids(contest, [seat for seat in contest.order if not contest.fighters[seat].removed]),
        awaiting=awaiting(contest) if due is None else due,
        sides=tuple(_side(contest, side) for side in range(len(setup.sides))),
        contestants=tuple(
            _contestant(contest, seat, label, seat in covered)
            for seat, label in enumerate(cast_of(contest).labels)
        ),
        outcome=contest.outcome,
        advantage_name=setup.advantage_name,
        clock=TurnClock(seconds=contest.seconds_to_move, paused=contest.clock_paused)
        if contest.seconds_to_move
        else None,
        meta=setup.meta if contest.meta is None else contest.meta,
        skill=None if isinstance(setup.skill, str) else setup.skill_in(contest.round),
    )


def _side(contest: Contest, side: int) -> SideState:
    setup, assistance = contest.setup, seats.assistance(contest, side)
    leaders = (each.leader for each in contest.teams if contest.side_of[contest.seats[each.leader]] == side)
    return SideState(
        name=setup.sides[side].name,
        advantage=contest.advantage[side],
        lead=setup.sides[side].lead or setup.lead,
        chips=seats.chips_of(contest, side) if setup.stakes == "chips" else None,
        leader=next(leaders, None) if assistance else None,
        assistance=assistance,
        goal=setup.sides[side].goal,
    )


def _contestant(contest: Contest, seat: int, label: str, is_covered: bool) -> ContestantState:
    sheet, fighter = contest.sheets[seat], contest.fighters[seat]
    shared = ContestantState(
        id=sheet.id,
        name=sheet.name,
        side=contest.setup.sides[contest.side_of[seat]].name,
        out=fighter.out is not None,
        control=fighter.control,
        hidden=fighter.hidden,
        unseen=fighter.unseen,
        meta=sheet.meta if fighter.meta is None else fighter.meta,
        yielded=fighter.out == "yielded" and not fighter.removed,
        removed=fighter.removed,
        initiative=fighter.initiative,
        character=sheet.character,
        damage=fighter.damage,
        fatigue=fighter.fatigue,
        hindrance=fighter.hindrance,
        modifier=fighter.modifier,
        substitute=fighter.substitute,
        label=None if label == sheet.name else label,
        rank=sheet.rank,
        covered=is_covered and fighter.stands,
        arrives=sheet.arrives if fighter.absent else None,
        surprised=not seats.has_turn_in(contest.round, sheet),
        actions=sheet.actions,
        armor=conditions.armor_of(contest, seat),
        unhurt=sheet.unhurt,
        conditions=fighter.conditions,
        move_uses={
            move.name: usable.uses_left(contest, seat, move) or 0
            for move in (*sheet.attacks, *sheet.aids)
            if move.uses is not None
        },
        recharging={
            name: ready for name, ready in fighter.moves_ready_in_round.items() if ready > contest.round
        },
        reacts=fighter.reacts,
        next_skill=fighter.next_skill,
        reputations=fighter.reputations,
        pools=fighter.pools,
        chips=fighter.chips,
        assists=bool(contest.teams) and is_covered and fighter.stands,
    )
    if rules_of(contest.setup).has_stat_blocks:
        return with_stat_block(shared, contest, seat)
    if rules_of(contest.setup).has_attributes:
        skills = dict(fighter.traits)
        attributes = dict(zip(sheet.attributes, map(skills.pop, sheet.attributes), strict=True))
        return replace(shared, attributes=attributes, skills=skills)
    tracks = {track: track_size(sheet, track) for track in cards.TRACK_QUALITIES}
    own = powers_of(sheet)
    return replace(
        shared,
        qualities={name: int(level) for name, level in sheet.qualities.items()},
        powers={name: int(power.level) for name, power in own.items()},
        wounds={track: size - fighter.traits[track] for track, size in tracks.items()},
        tracks=tracks,
        wound_penalty=rules_of(contest.setup).wound_penalty(sheet, fighter.traits),
        power_uses={
            name: powers.uses_left(power, fighter, name)
            for name, power in own.items()
            if power.uses is not None
        },
    )
