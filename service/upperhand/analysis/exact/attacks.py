"""The exact odds that one `d20` attack lands, counted by playing the rules on every face of every die."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from msgspec.structs import asdict

from upperhand.rules import names
from upperhand.rules.abilities.firing import BEST, WORST
from upperhand.rules.abilities.rows import HIT
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.building.fights import fight_of, move_named
from upperhand.rules.d20.sheets.resolve import resolve_sheet
from upperhand.rules.d20.steps import rolls
from upperhand.rules.decide import opening
from upperhand.rules.evolve import evolve
from upperhand.rules.rulesets import refuse_foreign
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.exact import ExactChances, ExchangeContestant, ExchangeOdds, ExchangeRequest
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.setups import Contestant, Setup, Side

# Enough for two d20 and a d12.
MOST_THROWS = 5_000
_SWAYS = {None: 0, "advantage": BEST, "disadvantage": WORST}


class _MoreDice(Exception):
    def __init__(self, size: int) -> None:
        self.size = size


class _Throw:
    """Stands in for the table and its logbook. It shows these `faces`, spends nothing, and has the margin."""

    def __init__(self, faces: Sequence[int]) -> None:
        self._faces, self.log, self.margin = list(reversed(faces)), self, 0
        self.touched: set[object] = set()

    def face(self, _: int, size: int) -> int:
        if not self._faces:
            raise _MoreDice(size)
        return self._faces.pop()

    def defended(self, _: object, armor: int, margin: int, kinds: int) -> None:
        self.margin = margin

    def saved(self, _: object, score: int, dc: int, natural: int, bonus: int, *rest: object) -> None:
        self.margin = dc - natural - bonus

    def __getattr__(self, _: str) -> Callable[..., bool]:
        return lambda *_: False


def attack_odds(request: ExchangeRequest) -> ExchangeOdds:
    """Of the first blow between these two alone. A shot is made from afar."""
    refuse_foreign(request, "d20", "", dice=("skill", "reputation"))
    pair = (_entrant(request.actor, "actor"), _entrant(request.target, "target"))
    setup = resolve(Setup(ruleset="d20", sides=tuple(Side(contestants=(each,)) for each in pair)))
    contest, name = evolve(None, opening(setup, commitment="")), _attack_named(pair[0], request)
    margins: defaultdict[int, Fraction] = defaultdict(Fraction)
    win = critical = Fraction(0)
    throws: list[tuple[tuple[int, ...], tuple[int, ...]]] = [((), ())]
    while throws:
        faces, sizes = throws.pop()
        try:
            margin, kinds = _played(contest, name, _SWAYS[request.edge], faces)
        except _MoreDice as more:
            if prod(sizes) * more.size > MOST_THROWS:
                detail = f"its dice fall in over {MOST_THROWS:,} ways, which is the limit; simulate it"
                raise Invalid(detail, field="attack", code="too_much_work") from None
            throws += (((*faces, face), (*sizes, more.size)) for face in range(1, more.size + 1))
            continue
        chance = Fraction(1, prod(sizes))
        margins[margin] += chance
        win += chance * bool(kinds & HIT)
        critical += chance * bool(kinds & w.CRITICAL_HIT)
    return ExchangeOdds(
        win=float(win),
        stand_off=0,
        lose=float(1 - win),
        critical=float(critical),
        exact=ExactChances(str(win), "0", str(1 - win)),
        mean_margin=float(sum(margin * chance for margin, chance in margins.items())),
        margins={margin: float(chance) for margin, chance in sorted(margins.items())},
        actor_effort=(),
        target_effort=(),
    )


def _entrant(party: ExchangeContestant, field: str) -> Contestant:
    refuse_foreign(party, "d20", field, dice=("skill", "die", "hindrance", "effort", "effort_from"))
    return resolve_sheet(Contestant(**asdict(party.character), modifier=party.modifier), f"{field}.character")


def _attack_named(actor: Contestant, request: ExchangeRequest) -> str:
    rolled = {each.name: each for each in actor.attacks if each.to_hit is not None or each.save}
    if not rolled:
        raise Invalid("they have no attack with to_hit or a save; give one", field="actor.character.attacks")
    name = names.choose(request.attack or next(iter(rolled)), rolled, "an attack that is rolled", "attack")
    if request.edge and rolled[name].save:
        raise Invalid(f"{name} makes no attack roll; leave this out", field="edge")
    return name


def _played(contest: Contest, name: str, sway: int, faces: Sequence[int]) -> tuple[int, int]:
    """The margin, and the kinds of the blow, of which one says whether it lands."""
    fight = fight_of(contest)
    actor, target = fight.fighters
    move = move_named(actor, name)
    throw: Any = _Throw(faces)
    fight.table, fight.given_sway = throw, sway
    fight.has_ranks, actor.is_back, target.is_back = True, move.is_ranged, False
    actor.side.in_front = 1
    if move.rolls:
        kinds = rolls.attack_roll(fight, actor, move, target)
    else:
        kinds = 0 if rolls.saves(fight, target, actor, move.save, move.dc, move.save_kinds, False) else HIT
    return throw.margin, kinds
