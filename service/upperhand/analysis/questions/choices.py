"""The legal choices of someone who is awaited, as commands that are ready to send."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, zip_longest
from math import comb
from typing import Any

from msgspec.structs import replace

from upperhand.analysis.counting.spacing import spaced
from upperhand.analysis.exact.substitutions import substitutes
from upperhand.rules.luck import dice
from upperhand.rules.play import aids, effort, moves
from upperhand.rules.play.usable import most_targets
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import Act, Pass, Push, React
from upperhand.schemas.jobs.odds import Choosing
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import AidChoice, Awaiting, MoveChoice

Move = Act | React | Push | Pass
# A field of the command, and the values to try in it.
Variation = tuple[Choosing, list[Any]]
Fields = dict[str, Any]

EFFORT_LEVELS = 30
DAMAGE_DICE = 12
TARGET_GROUPS = 36


def plain_moves(due: Awaiting, contest: Contest | None = None) -> Iterator[Move]:
    """Every move on every choice of targets, on the usual dice with no effort; or every size of push.

    Moves take turns, so that a list that is cut short still has each. With the `contest`, groups of targets
    that are too many to list are made of those who have about as much left.
    """
    actor = due.contestant or ""
    if contest and rules_of(contest.setup).has_stat_blocks:
        yield from _stat_block_moves(contest, due)
    elif due.command == "push":
        # A tie and a win by 1 are tried even where the levels are spaced out.
        near = {points for points in (due.behind, (due.behind or 0) + 1) if points is not None}
        for points in sorted(near.union(_levels(due.max_effort or 0))):
            if points <= (due.max_effort or 0):
                yield Push(actor=actor, points=points)
    elif due.command == "react":
        if contest and _only_defends_beside_attacks(contest, due):
            yield React(actor=actor)
        yield from (React(actor=actor, **fields) for fields, _ in _attacks(due))
    else:
        yield Pass(actor=actor)
        offered = [*_attacks(due), *(({"aid": aid.name}, aid) for aid in due.aids or ())]
        by_move = [
            [Act(actor=actor, **fields, **picked) for picked in _targets(contest, due, choice)]
            for fields, choice in offered
        ]
        yield from filter(None, chain.from_iterable(zip_longest(*by_move)))


def variations(contest: Contest, due: Awaiting, move: Move) -> Iterator[Variation]:
    """What else the terms let someone choose about a roll."""
    setup = contest.setup
    if rules_of(setup).has_stat_blocks:
        return
    if isinstance(move, React):
        intent, clashes = moves.intend_reaction(contest, move)
        tax, is_bound = intent.tax, bool(setup.die or (setup.reaction_die and not clashes))
    elif isinstance(move, Act) and move.aid is None:
        intent, _ = moves.intend_action(contest, move)
        tax, is_bound = intent.tax, bool(setup.die)
    elif isinstance(move, Act) and (aid := aids.intend_aid(contest, move)).check:
        intent, tax, is_bound = aid.check, dict(aid.tax), bool(setup.die)
    else:
        return
    if intent.die is None:
        return
    on_hand = () if is_bound or setup.die_choice == "ruling" else dice.dice_for_rolls(setup.world.dice)
    yield "die", [die for die in on_hand if not intent.die.same_as(dice.parse(die))]
    is_check = isinstance(move, Act) and move.aid is not None
    if intent.payer and (setup.effort == "before" or (is_check and setup.effort == "after")):
        yield "effort", _levels(effort.on_offer(contest, intent.seat, intent.payer, tax)[intent.payer])[1:]
    strike = intent.strike
    if strike and strike.kind not in ("unpaid", "ploy") and strike.points and due.damage_dice != "sheet":
        usual = dice.parse(strike.dice or strike.points)
        simplest = islice(substitutes(strike.points, setup.world.dice), DAMAGE_DICE)
        yield "damage_dice", [each.text for each in simplest if not each.same_as(usual)]


def _stat_block_moves(contest: Contest, due: Awaiting) -> Iterator[Move]:
    """Each move with each level of slot. With no map, an area catches as many as it does in a trial."""
    actor = due.contestant or ""
    if due.command == "react":
        yield from (React(actor=actor, use=use) for use in ((False, True) if due.ability else (None,)))
        return
    yield Pass(actor=actor)
    sheet = contest.sheets[contest.seats[actor]]
    written = {move.name: move for move in (*sheet.attacks, *sheet.aids)}
    by_move = []
    for offer in (*(due.attacks or ()), *(due.aids or ())):
        named: Fields = {"aid" if isinstance(offer, AidChoice) else "attack": offer.name}
        move = written.get(offer.name)
        for level in offer.levels or (None,):
            spreads = move and level and offer.spreads and getattr(move, "times", 1) == 1
            more = level - (move.level or 0) if move and level and spreads else 0
            picks = _targets(contest, due, replace(offer, max_targets=most_targets(move) + more))
            by_move.append([Act(actor=actor, level=level, **named, **picked) for picked in picks])
    yield from filter(None, chain.from_iterable(zip_longest(*by_move)))


def _only_defends_beside_attacks(contest: Contest, due: Awaiting) -> bool:
    """Whether a bare reaction is a choice of its own: a plan that would not strike back keeps its action."""
    is_listed = due.attack is None and due.max_improvise is None
    return not is_listed and not moves.intend_reaction(contest, React(actor=due.contestant))[1]


def _attacks(due: Awaiting) -> Iterator[tuple[Fields, MoveChoice | None]]:
    """The fields that name each attack, the usual one first, and what is on offer for it."""
    if due.attack is None and due.max_improvise is None:
        yield {}, None
    for attack in sorted(due.attacks or (), key=lambda each: each.name != due.attack):
        yield {"attack": attack.name}, attack
    if due.plain:
        yield {"plain": True}, None
    if due.max_improvise is not None:
        yield from (({"improvise": points}, None) for points in reversed(_levels(due.max_improvise)))
    for skill in due.reputation or ():
        yield {"reputation": True, "skill": skill}, None


def _targets(contest: Contest | None, due: Awaiting, move: MoveChoice | None) -> list[Fields]:
    own = move.targets if move else due.plain_targets
    pickable = (due.targets or ()) if own is None else own
    if move is None or move.max_targets == 1:
        return [{"target": target} for target in pickable]
    if contest:
        left = {each: contest.fighters[contest.seats[each]].traits[contest.setup.harms] for each in pickable}
        pickable = tuple(sorted(pickable, key=left.__getitem__))
    return [{"targets": group} for group in _groups(pickable, min(move.max_targets, len(pickable)))]


def _groups(pickable: Sequence[str], size: int) -> list[tuple[str, ...]]:
    """Every group of that size; or, of too many, evenly spaced runs of neighbours."""
    if comb(len(pickable), size) <= TARGET_GROUPS:
        return list(combinations(pickable, size))
    return [tuple(pickable[first : first + size]) for first in spaced(0, len(pickable) - size, TARGET_GROUPS)]


def _levels(most: int) -> list[int]:
    return spaced(0, most, EFFORT_LEVELS + 1)
