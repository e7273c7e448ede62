"""The exact odds of one exchange, and what each point of effort buys."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from upperhand.analysis.exact.attacks import attack_odds
from upperhand.rules import names
from upperhand.rules.abilities import firing, rows
from upperhand.rules.abilities.survey import labelled, pools_of
from upperhand.rules.arithmetic import card_score, dice_score, kept_of, margin_of
from upperhand.rules.campaign.aptitude import (
    aptitude_for,
    die_for,
    level_in,
    payer_for,
    power_obstacle,
    reputation_in,
)
from upperhand.rules.campaign.setting import terms_of, world_for
from upperhand.rules.campaign.spread import ways_to_roll
from upperhand.rules.luck import cards
from upperhand.rules.meaning.doubts import skill_of_check
from upperhand.rules.play.powers import rolled_as
from upperhand.rules.play.traits import starting_traits
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.rules.setup.qualities import refuse_powers_as_qualities
from upperhand.rules.setup.sheets import TraitNames, evident_ruleset, resolve_sheet
from upperhand.schemas.jobs.exact import (
    EffortStep,
    ExactChances,
    ExchangeContestant,
    ExchangeOdds,
    ExchangeRequest,
)
from upperhand.schemas.setup.abilities import Trigger
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World


class _Scores(NamedTuple):
    """`ways` counts the throws or cards that give each (score, botch), with `effort` already in the score."""

    ways: dict[tuple[int, bool], int]
    effort: int = 0
    most_effort: int = 0


def exchange_odds(request: ExchangeRequest) -> ExchangeOdds:
    sheets = (request.actor.character, request.target.character)
    named = request.ruleset or (request.world.ruleset if isinstance(request.world, World) else None)
    if (named or evident_ruleset(sheets)) == "d20":
        return attack_odds(request)
    action, reaction = _both_scores(request)
    margins: Counter[int] = Counter()
    for (score, botch), count in action.ways.items():
        for (other_score, other_botch), other_count in reaction.ways.items():
            margins[margin_of(score, other_score, botch, other_botch)] += count * other_count
    total = margins.total()
    win, stand_off, lose = _chances(margins, 0)
    # A botch decides who wins, whatever is spent.
    botches = any(botch for _, botch in (*action.ways, *reaction.ways))
    return ExchangeOdds(
        win=float(win),
        stand_off=float(stand_off),
        lose=float(lose),
        exact=ExactChances(str(win), str(stand_off), str(lose)),
        mean_margin=sum(margin * count for margin, count in margins.items()) / total,
        margins={margin: count / total for margin, count in sorted(margins.items())},
        actor_effort=() if botches else _effort_steps(margins, action, 1),
        target_effort=() if botches else _effort_steps(margins, reaction, -1),
    )


def _chances(margins: Counter[int], shift: int) -> tuple[Fraction, Fraction, Fraction]:
    """Of a win, a stand-off and a loss, with `shift` added to every margin."""
    total = margins.total()
    wins = sum(count for margin, count in margins.items() if margin + shift > 0)
    level = margins[-shift]
    return Fraction(wins, total), Fraction(level, total), Fraction(total - wins - level, total)


def _effort_steps(margins: Counter[int], spender: _Scores, sign: int) -> tuple[EffortStep, ...]:
    """A row for each further point. `sign` is the way in which the spender's effort moves the margin."""
    worst = min(sign * margin for margin in margins)
    steps = []
    for more in range(1, min(spender.most_effort - spender.effort, 1 - worst) + 1):
        win, stand_off, lose = map(float, _chances(margins, sign * more))
        # A point turns into wins exactly the stand-offs that there were without it.
        gain = margins[-sign * (more - 1)] / margins.total()
        steps.append(
            EffortStep(points=spender.effort + more, win=win, stand_off=stand_off, lose=lose, gain=gain)
        )
    return tuple(steps)


def _both_scores(request: ExchangeRequest) -> tuple[_Scores, _Scores]:
    world = world_for(request.ruleset, request.world)
    ruleset = world.ruleset or "dice"
    refuse_foreign(request, ruleset, "", dice=("reputation",), d20=("attack", "edge"))
    spell = TraitNames(world)
    rollers = {"actor": request.actor, "target": request.target}
    sheets = {
        field: resolve_sheet(roller.character, world, f"{field}.character", spell)
        for field, roller in rollers.items()
    }
    default = spell(request.skill or terms_of(world).skills[0], "skill")
    powers = [name for sheet in sheets.values() for name in sheet.powers]
    scores = []
    for field, roller in rollers.items():
        refuse_foreign(roller, ruleset, field, dice=("die", "effort", "effort_from"))
        refuse_powers_as_qualities(sheets[field], powers, f"{field}.character")
        usual = world.roles["ME"] if request.reputation and field == "target" else default
        at, own = f"{field}.skill" if roller.skill else "skill", [sheets[field]]
        named = skill_of_check(world, own, roller.skill or usual, request.reputation, at)
        skill = rolled_as(world, sheets[field], spell(named, at))
        other = sheets["target" if field == "actor" else "actor"]
        moment = _from_abilities(world, sheets[field], other, "roll" if field == "actor" else "defend")
        if rules_of(world).has_qualities:
            cards.check_modifier(roller.modifier, f"{field}.modifier")
        roller, edge = replace(roller, modifier=roller.modifier + moment.added), firing.edge_of(moment.swayed)
        if rules_of(world).has_qualities:
            scores.append(_card_scores(world, sheets[field], skill, roller, skill in powers, edge))
        else:
            by_reputation = request.reputation and field == "actor"
            scores.append(_dice_scores(world, sheets[field], skill, roller, by_reputation, edge, field))
    return scores[0], scores[1]


def _from_abilities(world: World, sheet: Sheet, other: Sheet, trigger: Trigger) -> firing.Moment:
    """What they add in a melee between these two alone, with no conditions, in which nothing is spent yet."""
    kinds, marks, vital = rows.Bits("kinds", rows.FACTS), rows.Bits("conditions"), terms_of(world).harms
    moment = firing.Moment(kinds=rows.MELEE)
    (moment.own_left, moment.own_unhurt), (moment.other_left, moment.other_unhurt) = (
        (starting_traits(world, each)[vital], rules_of(world).unhurt_traits(each)[vital])
        for each in (sheet, other)
    )
    pools = Counter({names.loose(name): pool.size - pool.spent for name, pool in pools_of(sheet).items()})
    for label, row in labelled(sheet.abilities):
        # The reaction, and a name that fires once, are pools of one point.
        costs = [names.loose(row.spend)] if row.spend else []
        costs += [""] * row.reaction + [f" {names.loose(label)}"] * row.once
        is_paid = all(pools.setdefault(each, 1) for each in costs)
        if (
            row.on == trigger
            and is_paid
            and firing.fire(firing.Row(**rows.row_fields(row, kinds, marks)), moment)
        ):
            pools.subtract(costs)
    return moment


def _kept(ways: Mapping[int, int], edge: int, *, draws_cards: bool) -> Counter[int]:
    """The ways to each number, as the better or the worse of two if there is an `edge`."""
    if not edge:
        return Counter(ways)
    kept: Counter[int] = Counter()
    for first, count in ways.items():
        for second, other_count in ways.items():
            kept[kept_of(first, second, edge, draws_cards)] += count * other_count
    return kept


def _dice_scores(
    world: World,
    sheet: Sheet,
    skill: str,
    roller: ExchangeContestant,
    by_reputation: bool,
    edge: int,
    field: str,
) -> _Scores:
    aptitude = (
        reputation_in(world, sheet, skill, f"{field}.skill")
        if by_reputation
        else aptitude_for(world, sheet, skill)
    )
    effort = roller.effort or 0
    usual_payer = world.roles["ME"] if by_reputation else None
    payer = payer_for(world, sheet, aptitude, roller.effort_from, effort, field, usual_payer)
    die = die_for(world, roller.die, f"{field}.die", reacts=field == "target")
    added = (aptitude.bonus, aptitude.value, effort, roller.modifier, roller.hindrance)
    ways = {
        (dice_score(total, *added), aptitude.useless): count
        for total, count in _kept(ways_to_roll(die), edge, draws_cards=False).items()
    }
    return _Scores(ways, effort, payer.most)


def _card_scores(
    world: World, sheet: Sheet, skill: str, roller: ExchangeContestant, is_power: bool, edge: int
) -> _Scores:
    unusable = (is_power and skill not in sheet.powers) or power_obstacle(world, sheet, skill)
    level = 0 if unusable else level_in(sheet, skill)
    added = (
        level,
        roller.modifier,
        roller.hindrance,
        rules_of(world).wound_penalty(sheet, starting_traits(world, sheet)),
    )
    ways = _kept(Counter(cards.deck_of(world)), edge, draws_cards=True)
    return _Scores(
        {(card_score(*added, card), card == cards.FACE_CARD): count for card, count in ways.items()}
    )
