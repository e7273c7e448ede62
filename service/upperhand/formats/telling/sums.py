"""How a roll or a blow adds up, in words. A part that is 0 is left out, and so is a sum that is hidden."""

from collections.abc import Iterable

from upperhand.schemas.play import events as e

_PART_NAMES = {
    "held": "limit",
    "half_attribute": "half the attribute",
    "miss": "for the miss",
    "taken": "the target's abilities",
}

_KEPT = {"advantage": "the better of two", "disadvantage": "the worse of two"}


def brief_roll(event: e.Rolled) -> str:
    """Such as `Sword, 10 on 1d20, effort 2`."""
    parts = event.parts or {}
    details = [
        event.skill,
        thrown(event, parts.get("die")),
        event.edge and _KEPT[event.edge],
        parts.get("effort") and f"effort {parts['effort']}",
        parts.get("hindrance") and f"hindered by {-parts['hindrance']}",
    ]
    return ", ".join(detail for detail in details if detail)


def whole_roll(event: e.Rolled) -> str:
    """Such as `Sword: 10 on 1d20, skill +3, BS -1`, or `Sword: level 5, wounds -1, less card 3`."""
    parts = dict(event.parts or {})
    if not parts:
        return ""
    if event.card is not None:
        level, _ = parts.pop("level", 0), parts.pop("card", 0)
        terms = [f"level {level}", *_terms(parts.items()), f"less {thrown(event)}"]
    else:
        die = thrown(event, parts.pop("die", None))
        named = (((event.attribute or name) if name == "attribute" else name, n) for name, n in parts.items())
        terms = [die, *_terms(named)]
    kept = f", {_KEPT[event.edge]}" if event.edge else ""
    return f"{event.skill}{kept}: {', '.join(terms)}"


def blow(event: e.Effect) -> str:
    """Such as `1 on 1d8, strength +2, armor -3`. Empty where the points are all that there is to it."""
    parts = dict(event.parts or {})
    points, held = parts.pop("points", None), parts.pop("held", 0)
    last = _terms((name, parts.pop(name, 0)) for name in ("miss", "taken"))
    if points is None or not (event.damage_roll or held or last or any(parts.values())):
        return ""
    first = thrown(event.damage_roll, points) if event.damage_roll else f"base {points}"
    total = points + sum(parts.values()) + held
    limit = [f"{'raised' if held > 0 else 'capped'} to {total}"] if held and total else []
    return ", ".join([first, *_terms(parts.items()), *limit, *last])


def check(made: e.AidCheck) -> str:
    """Such as `Healing: 7 on 1d20, under 12 needed, from half the attribute +6, skill +6`."""
    needed = f"{'under' if made.card is None else 'at most'} {made.target} needed"
    rolled = thrown(made, None if made.roll == "face" else made.roll)
    parts = dict(made.parts)
    level = [f"level {parts.pop('level')}"] if "level" in parts else []
    terms = ", ".join([*level, *_terms(parts.items())])
    return f"{made.skill}: {rolled}; {needed}{f', from {terms}' if terms else ''}"


def thrown(roll: e.Roll | e.Rolled, came_to: int | None = None) -> str:
    if roll.card is not None:
        return "the face card" if roll.card == "face" else f"card {roll.card}"
    if roll.dice is None or came_to is None:
        return ""
    return f"{came_to} on {roll.dice}" if roll.faces or roll.total is not None else f"taking {roll.dice}"


def _terms(parts: Iterable[tuple[str, int]]) -> list[str]:
    return [f"{_PART_NAMES.get(name, name)} {points:+}" for name, points in parts if points]
