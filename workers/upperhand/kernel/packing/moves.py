"""Turns the rules' intents into the fields of moves: how each is rolled, and its effects."""

from collections.abc import Mapping

from upperhand.kernel import records
from upperhand.kernel.packing.cells import Book
from upperhand.kernel.packing.memory import Fields
from upperhand.rules.abilities.survey import attack_named
from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE, NO_CAP, dice_score
from upperhand.rules.luck import dice
from upperhand.rules.play import aids, effects, moves, powers, rolls, strikes, usable
from upperhand.rules.play.moves import Intent
from upperhand.schemas.play.position import Strike, Throw
from upperhand.schemas.setup.sheets import Aid, Move

_KINDS = {
    "attack": records.DAMAGE,
    "reputation": records.DAMAGE,
    "unpaid": records.UNPAID,
    "hindrance": records.HINDRANCE,
}
_REACHES = {"any": records.ANYONE, "self": records.SELF, "others": records.OTHERS}


def roll_fields(book: Book, intent: Intent, *, by_tactics: bool = True) -> Fields:
    """An attack or a reaction."""
    fields = _rolling(book, intent) | _strike(book, intent.seat, intent.strike)
    if intent.die is None:
        return fields
    fields.update(_steady(book, intent, intent.die) or _unsteady(book, intent, intent.die.flat))
    if intent.strike and intent.strike.taxed:
        fields.update(tax=intent.strike.tax, taxed=book.trait(intent.seat, intent.strike.taxed))
    return fields | _effort(book, intent, by_tactics)


def aid_fields(book: Book, intent: aids.AidIntent) -> Fields:
    aid, seat, check = intent.aid, intent.seat, intent.check
    fields: Fields = {"role": records.AID, "never_clashes": 1, "is_area": aid.targets != 1}
    fields.update(_in_turn(book, _aid_effects(book, aid, intent.shown)), reach=_REACHES[aid.to])
    fields["revives"] = aid.revives
    for taxed, tax in intent.tax.items():
        fields.update(tax=tax, taxed=book.trait(seat, taxed))
    if check:
        fields.update(_rolling(book, check), has_check=1)
        fields["takes_next_skill"] = book.contest.fighters[seat].next_checks
        if check.die:
            fields.update(_unsteady(book, check, check.effort - check.die.flat))
    return fields


def limits_of(book: Book, seat: int, move: Move, *, is_once: bool = False) -> Fields:
    """The cells that count a move's uses, its cost and its recharge."""
    contest = book.contest
    fields: Fields = {}
    left = usable.uses_left(contest, seat, move)
    if is_once:
        left = int(move.name not in contest.fighters[seat].attacks_rolled)
    if left is not None or (seat, "uses", move.name) in book.cells:
        fields["uses"] = book.cell((seat, "uses", move.name), left or 0)
    if move.spend:
        fields |= {"spends": book.cells[seat, "pool", move.spend], "cost": move.cost or 0}
    if move.recharge is not None:
        ready = book.cell((seat, "recharged", move.name), usable.ready_in_round(contest, seat, move))
        return {**fields, "recharged": ready, "recharge": move.recharge}
    return fields


def _rolling(book: Book, intent: Intent) -> Fields:
    contest, seat, name = book.contest, intent.seat, intent.skill
    sheet = contest.sheets[seat]
    fields = book.die(intent.die.sizes if intent.die else None) | {"modifier": intent.modifier}
    if intent.payer:
        fields["payer"] = book.trait(seat, intent.payer)
    elif power := powers.power_on(sheet, name):
        fighter = contest.fighters[seat]
        fields.update(
            level=int(power.level),
            power_uses=book.cell((seat, "draws", name), powers.uses_left(power, fighter, name)),
            ready=book.cell((seat, "ready", name), powers.ready_in_round(power, fighter, name)),
            taxed=book.trait(seat, powers.taxed_track(power)),
            tax=power.tax or 0,
            windup=power.windup or 0,
            backfires=power.backfire or 0,
        )
    else:
        fields["level"] = rolls.level_rolled(contest, intent)
    return fields


def _steady(book: Book, intent: Intent, die: dice.Dice) -> Fields | None:
    """All that is added to the die, as one number. None if play may change that, or it is a botch."""
    seat, name = intent.seat, intent.skill
    skill = 0 if name in book.contest.sheets[seat].attributes else book.steady_value(seat, name)
    attribute = book.steady_value(seat, intent.attribute or "")
    if skill is None or not attribute:
        return None
    return {"modifier": dice_score(die.flat, skill, attribute, 0, intent.modifier, 0)}


def _unsteady(book: Book, intent: Intent, more: int) -> Fields:
    seat, name = intent.seat, intent.skill
    return {
        "skill": book.constant(0) if name in book.contest.sheets[seat].attributes else book.trait(seat, name),
        "attribute": book.trait(seat, intent.attribute or ""),
        "modifier": intent.modifier + more,
    }


def _effort(book: Book, intent: Intent, by_tactics: bool) -> Fields:
    tactics, when = book.contest.sheets[intent.seat].tactics, book.contest.setup.effort
    if when == "before" and not by_tactics:
        return {"effort_before": intent.effort, "reserve": 1}
    if when == "off" or not tactics.effort or (when == "after" and intent.strike and intent.strike.area):
        return {}
    fields = {f"effort_{when}": tactics.effort, "reserve": tactics.reserve or 1}
    if by_tactics and tactics.effort_from:
        first, *others = (book.trait(intent.seat, name) for name in tactics.effort_from)
        fields.update(payer=first, payers=book.memory.add_list(others), payer_count=len(others))
    return fields


def _strike(book: Book, seat: int, strike: Strike | None) -> Fields:
    setup = book.contest.setup
    fields: Fields = {"strength": AVERAGE_ATTRIBUTE}
    found: list[Fields] = []
    if effects.scores(setup, strike):
        found.append({"kind": records.ADVANTAGE, "points": effects.ploy_points(strike)})
    elif strike and not strike.harmless:
        found.append(_blow(book, strike))
        if strike.manual and effects.feels_strength_and_armor(setup, strike):
            steady = book.steady_value(seat, power := setup.world.roles["BP"])
            fields |= {"strength_cell": book.trait(seat, power)} if steady is None else {"strength": steady}
    if book.rows:
        attack = attack_named(book.contest.sheets[seat], strike.name if strike else None)
        fields["facts"] = book.rows.facts_of(attack)
        fields["rows"] = book.rows.shared(attack.abilities, attack.name) if attack else 0
        fields["can_graze"] = bool(strike and effects.can_graze(setup, strike))
    if strike:
        fields["against"] = book.against.setdefault(strike.against, len(book.against) * records.Move.BYTES)
        fields.update(never_clashes=not moves.can_clash(strike), is_area=strike.area)
        if strike.inflicts:
            found.append({"kind": records.INFLICT, "condition": book.condition(strike.inflicts)})
    return fields | _in_turn(book, found)


def _blow(book: Book, strike: Strike) -> Fields:
    setup = book.contest.setup
    fields = _points(book, strikes.damage_dice(strike))
    fields.update(kind=_KINDS[strike.kind], adds_margin=effects.adds_margin(setup, strike))
    if strike.kind != "hindrance":
        fields["harms"] = book.harm(strike.harms, armored=effects.feels_strength_and_armor(setup, strike))
    if strike.faces or strike.shown:
        throws = {sheet.id: strikes.shown_for(strike, sheet.id) for sheet in book.contest.sheets}
        fields["shown"] = _shown(book, throws)
    return fields


def _aid_effects(book: Book, aid: Aid, shown: Mapping[str, Throw]) -> list[Fields]:
    found: list[Fields] = []
    if aid.heals:
        given = _shown(book, shown) if shown else 0
        found.append({"kind": records.HEAL, "shown": given, **_points(book, aids.healing_dice(aid))})
    if cured := book.condition_named(aid.cures):
        found.append({"kind": records.CURE, "condition": cured})
    if aid.grants:
        found.append({"kind": records.GRANT, "condition": book.condition(aid.grants)})
    return found or [{"kind": records.HEAL, **_points(book, dice.parse(0))}]


def _shown(book: Book, throws: Mapping[str, Throw | None]) -> int:
    by_seat = (throws.get(sheet.id) for sheet in book.contest.sheets)
    return book.memory.add_list(throw.total if throw else NO_CAP for throw in by_seat)


def _in_turn(book: Book, found: list[Fields]) -> Fields:
    """The first effect, which is part of its move, leading to the rest."""
    rest = 0
    for effect in reversed(found[1:]):
        rest = book.memory.add(records.Effect, effect | {"next_effect": rest})
    return found[0] | {"next_effect": rest} if found else {}


def _points(book: Book, thrown: dice.Dice) -> Fields:
    first, *more = map(book.table, dice.handfuls(thrown.sizes) or [()])
    rest = 0
    for handful in reversed(more):
        rest = book.memory.add(records.Handful, handful | {"next": rest})
    return {
        "points": thrown.flat,
        "handful": first["die"],
        "handful_outcomes": first["die_outcomes"],
        "more_handfuls": rest,
    }
