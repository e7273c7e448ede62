"""Who must do what next, with their legal choices, so that a client needs no rules of its own."""

from msgspec.structs import replace

from upperhand.rules.d20.live.choices import awaited
from upperhand.rules.evolve import open_exchange
from upperhand.rules.play import choices, counters, effects, moves, reordering, rounds, seats, turns
from upperhand.rules.play.untrained import doubt_about
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import Awaiting

_AUTO = Awaiting(contestant=None, command="auto", until=("needed", "exchange", "round", "contest"))


def awaiting(contest: Contest) -> tuple[Awaiting, ...]:
    """The moves that are awaited, then the rulings, which hold nothing up."""
    rulings = (
        Awaiting(
            contestant=each.actor,
            command="ruling",
            skill=each.skill,
            argument=each.argument,
            scope="next_roll" if each.scope == "next_roll" else None,
            as_reputation=each.reputation or None,
            warning=doubt_about(contest, each),
        )
        for each in contest.petitions
    )
    due = _moves(contest)
    if (
        due
        and (first := due[0]).alternatives
        and reordering.may_delay(contest, contest.seats[first.contestant or ""])
    ):
        due = [replace(first, may_delay=True)]
    if contest.paused and due != [_AUTO]:
        due = [replace(_AUTO, until=("exchange", "round", "contest"))]
    return (*due, *rulings)


def is_between_moves(contest: Contest) -> bool:
    """True inside a step, where only a fork or a full step can stop: the rules have something to finish."""
    if rules_of(contest.setup).has_stat_blocks:
        return awaited(contest, with_moves=False) is None
    if contest.phase == "effect":
        return not effects.damage_due(contest)
    if counters.is_due(contest):
        return not counters.awaited(contest)
    return rounds.is_due_to_close(contest) or turns.is_due(contest)


def describe_wait(contest: Contest) -> str:
    first = _moves(contest)[0]
    who = "" if first.contestant is None else f" from {seats.label(contest, contest.seats[first.contestant])}"
    return f"the contest awaits {first.command}{who}; send that"


def _moves(contest: Contest) -> list[Awaiting]:
    if contest.phase == "ended":
        return []
    if rules_of(contest.setup).has_stat_blocks:
        return [awaited(contest) or _AUTO]
    if is_between_moves(contest):
        return [_AUTO]
    if contest.phase == "initiative":
        standing = rounds.yet_to_roll(contest)
        if not any(seats.is_manual(contest, seat) for seat in standing):
            return [_AUTO]
        rollers = {
            contest.sheets[seat].id: str(contest.sheets[seat].tactics.die or "card") for seat in standing
        }
        return [
            Awaiting(
                contestant=None, command="initiative", rollers=rollers, entered=tuple(contest.entered) or None
            )
        ]
    if counter := counters.awaited(contest):
        return [choices.counter_blow(contest, counter)]
    if contest.phase == "action":
        return [choices.action(contest, seat) for seat in moves.players_to_act(contest)] or [_AUTO]
    if contest.phase == "effect" and (win := effects.damage_due(contest)):
        return [choices.damage(contest, win) if seats.is_manual(contest, win.bid.seat) else _AUTO]
    is_reaction = contest.phase == "reaction"
    seat = open_exchange(contest).target if is_reaction else moves.pusher(contest)[0]
    if not seats.is_manual(contest, seat) or seats.reacts_by_tactics(contest, seat):
        return [_AUTO]
    return [(choices.reaction if is_reaction else choices.push)(contest, seat)]
