"""The clauses of the events of `d20` play. They too say only what an event holds."""

from collections.abc import Callable, Iterable, Iterator

from upperhand.formats.telling.wording import MOST_NAMED, count, joined
from upperhand.rules.d20.words import SLOTS, TEMPORARY
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import HeldCondition

# The names of these contestants, as one phrase.
Names = Callable[[Iterable[str]], str]


def clauses(event: e.Event, names: Names) -> list[str] | None:
    """None for an event that is worded as in the other rulesets."""
    match event:
        case e.Acted():
            return [f"{names([event.actor])} {_action(event, names(event.targets or [event.target]))}"]
        case e.Reacted():
            return [_reaction(event, names([event.actor]))]
        case e.Effect():
            return [*_landed(event, names)] or [f"{names([event.target])} is unharmed"]
        case e.Aided():
            whom = "" if event.targets == (event.actor,) else f" on {names(event.targets)}"
            used = f"uses {event.aid or 'an aid'}{_at_level(event.level)}{whom}"
            return [f"{names([event.actor])} {used}", *_landed(event, names)]
        case e.Turned():
            edge = (
                f"The turn of {names(event.started or event.ended)} {'starts' if event.started else 'ends'}"
            )
            return [edge, *_landed(event, names)]
        case e.Triggered():
            return [*_landed(event, names)] or ["Nothing comes of it"]
        case e.RoundEnded():
            come = [f"{names(event.arrived)} {'arrive' if event.arrived[1:] else 'arrives'}"] * bool(
                event.arrived
            )
            return [f"Round {event.round} ends", *_landed(event, names), *come]
        case e.FatigueSpent():
            return [f"{names([event.actor])} {_spending(event)}"]
        case e.Asked():
            return [f"Play waits for {names([event.actor])}{_question(event)}"]
    return None


def _at_level(level: int | None) -> str:
    return f" at level {level}" if level else ""


def _aside(*parts: object) -> str:
    said = ", ".join(str(part) for part in parts if part)
    return f" ({said})" if said else ""


def _d20(event: e.Rolled) -> str:
    parts = dict(event.parts or {})
    die = parts.pop("die", None)
    faces = event.faces or ()
    both = f", of {faces[0]} and {faces[1]}" if len(set(faces)) == 2 else ""
    rolled = die and (f"{die} with {event.edge}{both}" if event.edge else f"{die} on the die")
    added = (f"{'' if name == 'bonus' else name + ' '}{points:+}" for name, points in parts.items() if points)
    return _aside(rolled, *added, *(name for name in event.abilities if name not in parts))


def _action(event: e.Acted, whom: str) -> str:
    move = event.attack and event.attack.name and event.attack.name + _at_level(event.level)
    when = ", as a legendary action," * event.legendary
    if event.save or event.score is None:
        save = f": a {event.save} save at DC {event.score}" if event.save else ""
        return f"uses {move or 'a move'} on {whom}{when.rstrip(',')}{save}"
    return f"attacks {whom}{f' with {move}' if move else ''}{when} and rolls {event.score}{_d20(event)}"


def _reaction(event: e.Reacted, who: str) -> str:
    if event.result not in ("saved", "failed"):
        result = {"hit": "a hit", "critical": "a critical hit"}.get(event.result or "", "a miss")
        if event.score is None:
            return f"That is {result} on {who}"
        parts = {name: points for name, points in (event.parts or {}).items() if name != "ac"}
        added = (f"{name} {points:+}" for name, points in parts.items())
        named = (name for name in event.abilities if name not in parts)
        return f"That is {result} on {who}, who has AC {event.score}{_aside(*added, *named)}"
    if event.save is None:
        verb = "saves after all" if event.result == "saved" else "still fails"
        return f"{who} {verb}{_aside(*event.abilities)}"
    purpose = (
        " to keep concentrating"
        if event.against == "Concentration"
        else f" against {event.against}" * bool(event.against)
    )
    rolled = "" if event.score is None else f" with {event.score}"
    verb = "makes" if event.result == "saved" else "fails"
    return f"{who} {verb} the {event.save} save{purpose}{rolled}{_d20(event)}"


def _spending(event: e.FatigueSpent) -> str:
    if event.trait is None:
        return "uses something up"
    if event.trait in SLOTS:
        spent = f"a slot of level {SLOTS.index(event.trait) + 1}"
    elif event.ability and event.trait in ("reaction", "bonus action"):
        spent = f"their {event.trait}"
    else:
        spent = f"{count(event.points or 0, 'use')} of {event.trait}"
    return f"spends {spent}" + (f" on {event.ability}" if event.ability not in (None, event.trait) else "")


def _question(event: e.Asked) -> str:
    question = event.question
    if question is None:
        return ""
    if question.dice:
        return f" to roll {question.dice}"
    return f" to make a {question.save} save" if question.save else f", who may use {question.ability}"


def _landed(event: e.Landed, names: Names) -> Iterator[str]:
    if len(event.landed) > 2 * MOST_NAMED:
        yield f"{len(event.landed)} effects land"
    else:
        blow = event if isinstance(event, e.Effect) else None
        for index, each in enumerate(event.landed):
            yield _landing(each, names([each.to]), blow if index == 0 else None)
    down = [id_ for id_ in event.out if id_ not in event.yielded and id_ not in event.died]
    for ids, one, many in (
        (event.revived, "is back on their feet", "are back on their feet"),
        (down, "goes down", "go down"),
        (event.died, "dies", "die"),
        (event.yielded, "flees", "flee"),
    ):
        if ids:
            yield f"{names(ids)} {many if ids[1:] else one}"


def _dice(roll: e.Roll | None) -> str:
    return f"{roll.total} on {roll.dice}" if roll and roll.dice and (roll.faces or roll.faces is None) else ""


def _landing(each: e.Landing, who: str, blow: e.Effect | None) -> str:
    cause = f" from {each.ability}" if each.ability else ""
    match each.kind:
        case "heal":
            if each.healed is None:
                return f"{who} is tended"
            return f"{who} regains {count(each.healed, 'hit point')}{cause}{_aside(_dice(each.roll))}"
        case "inflict" | "grant":
            return f"{who} {condition(each.condition)}"
        case "cure":
            cured = each.cured or "a condition"
            is_phrase = each.cured and cured[0].islower() and " " in cured
            return f"{who} is {'no longer' if is_phrase else 'rid of'} {cured}"
        case "immune":
            return f"{who} is immune to {each.cured}" if each.cured else f"{who} is unaffected"
        case "countered":
            return f"{who} loses {each.cured or 'the spell'}{f' to {each.ability}' if each.ability else ''}"
        case "drain":
            return f"{who} has their maximum lowered" + ("" if each.points is None else f" by {each.points}")
        case "recharge":
            shown = each.roll.faces[0] if each.roll and each.roll.faces else None
            return f"{each.pool} {'recharges' if each.points else 'does not recharge'}{_aside(shown)}"
        case "gain":
            what = "temporary hit points" if each.pool == TEMPORARY else each.pool
            verb = "gains" if (each.points or 0) > 0 else "loses"
            return f"{who} {verb} {abs(each.points or 0)} {what}{cause}"
    if each.points is None:
        return f"{who} is hit"
    fired = (
        f"{name} {points:+}" if points else name for name, points in ((blow and blow.parts) or {}).items()
    )
    soaked = each.absorbed and f"{each.absorbed} off temporary hit points"
    how = _aside(_dice(blow.damage_roll if blow and not each.roll else each.roll), *fired, soaked)
    return f"{who} takes {each.points or 'no'} damage{cause}{how}"


def condition(held: HeldCondition | None) -> str:
    """Such as `is paralyzed`, or `gets Hold Person (paralyzed)`."""
    if held is None:
        return "gets a condition"
    is_adjective = held.name[:1].islower() and held.name != "exhaustion"
    counts_as = joined([held.counts_as] if isinstance(held.counts_as, str) else held.counts_as)
    ending = held.save and f"until a {held.save} save at DC {held.dc}"
    return f"{'is' if is_adjective else 'gets'} {held.name}{_aside(counts_as, ending)}"
