"""What a ploy is worth beside the plain action, judged by the sheets alone."""

from upperhand.rules.arithmetic import attribute_modifier
from upperhand.rules.play import powers, usable
from upperhand.rules.play.traits import unhurt_value
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import attribute_of
from upperhand.rules.setup.qualities import quality_level
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.sheets import Attack

# Roughly the percentage of exchanges that an equal wins, and what each point of skill adds to it.
_DICE_ODDS, _CARD_ODDS = (48, 4), (42, 16)


def worthwhile(contest: Contest, seat: int) -> list[Attack]:
    """The ploys that promise at least as much as the plain action, best first."""
    own = [each for each in contest.sheets[seat].attacks if each.ploy is not None]
    if not own:
        return own
    plain = _level(contest, seat, usable.default_skill(contest, seat))
    gains = {
        each.name: 100 * (_level(contest, seat, usable.attack_skill(contest, seat, each)) - plain)
        + edge(contest, seat, each)
        for each in own
    }
    return sorted((each for each in own if gains[each.name] >= 0), key=lambda each: -gains[each.name])


def edge(contest: Contest, seat: int, ploy: Attack) -> int:
    """In hundredths: its points as often as it wins, and how much weaker the foes' answer to it is."""
    answer = _best_answer(contest, seat, ploy.against)
    even, step = _CARD_ODDS if rules_of(contest.setup).draws_cards else _DICE_ODDS
    gap = _level(contest, seat, usable.attack_skill(contest, seat, ploy)) - answer
    percent = max(0, min(100, even + step * gap))
    return (ploy.ploy or 0) * percent + 100 * (_best_answer(contest, seat, None) - answer)


def _best_answer(contest: Contest, seat: int, against: str | None) -> int:
    return max(
        _level(
            contest,
            foe,
            usable.rolled_as(contest, foe, against) if against else usable.default_skill(contest, foe),
        )
        for foe, side in enumerate(contest.side_of)
        if side != contest.side_of[seat]
    )


def _level(contest: Contest, seat: int, skill: str) -> int:
    sheet, world, modifier = contest.sheets[seat], contest.setup.world, contest.fighters[seat].modifier
    if rules_of(world).draws_cards:
        power = powers.power_on(sheet, skill)
        return modifier + (int(power.level) if power else quality_level(sheet, skill))
    bonus = 0 if skill in sheet.attributes else unhurt_value(world, sheet, skill)
    attribute = unhurt_value(world, sheet, attribute_of(world, sheet, skill))
    return modifier + bonus + attribute_modifier(attribute)
