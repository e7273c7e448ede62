"""Every number of a sheet, a set-up or an adventure that a study can turn, with its name and its range."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from upperhand.analysis.study.stat_blocks import built, mean_points
from upperhand.rules import names
from upperhand.rules.abilities.checking import words_in
from upperhand.rules.abilities.survey import labelled, pools_of
from upperhand.rules.abilities.vocabulary import EFFECTS, TESTS
from upperhand.rules.d20.sheets.usual import modifier_of
from upperhand.rules.labels import numbered
from upperhand.rules.luck import cards
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.rules.setup.attributes import untrained_bonus
from upperhand.rules.setup.qualities import powers_of
from upperhand.schemas import limits
from upperhand.schemas.setup.adventures import ResolvedScene, SceneRest
from upperhand.schemas.setup.setups import Contestant, ResolvedSetup, ResolvedSide
from upperhand.schemas.setup.sheets import Abilities, Aid, Attack, Condition, PowerTerms
from upperhand.schemas.setup.terms import Terms
from upperhand.schemas.setup.worlds import World

Path = tuple[str | int, ...]


class Span(NamedTuple):
    """What a number may be, from `least` to `most`, and where it usually lies."""

    least: int
    most: int
    low: int
    high: int


POINTS = Span(0, limits.POINTS, 0, 20)
ATTRIBUTE = Span(0, limits.POINTS, 1, 40)
BONUS = Span(-limits.POINTS, limits.POINTS, -10, 20)
ADJUSTMENT = Span(-2, 2, -2, 2)
LEVEL = Span(1, limits.POINTS, 1, len(cards.LEVELS))
COUNT = Span(1, limits.CONTESTANTS, 1, 20)
ROUNDS = Span(1, limits.ROUNDS, 1, 20)
LEAD = Span(1, limits.POINTS * limits.ROUNDS, 1, 40)
HEAD_START = Span(0, limits.POINTS * limits.ROUNDS, 0, 40)
CHIPS = Span(1, limits.CHIPS, 1, 200)
ACTIONS = Span(1, limits.ACTIONS_PER_ROUND, 1, limits.ACTIONS_PER_ROUND)
ARRIVAL = Span(2, limits.ROUNDS, 2, 12)
DURATION = Span(0, limits.ROUNDS, 0, 10)
SHIFT = Span(-limits.POINTS, limits.POINTS, -10, 10)
PERCENT = Span(0, 100, 0, 100)
BREATHER = Span(1, 100, 1, 100)
DAYS = Span(1, limits.POINTS, 1, 14)
CLASS_LEVEL = Span(1, 20, 1, 20)
HIT_POINTS = Span(1, limits.POINTS, 1, 40)
ARMOR_CLASS = Span(0, 100, 5, 25)
DAMAGE = Span(1, limits.POINTS, 1, 20)
DC = Span(1, 100, 5, 25)
D6 = Span(1, 6, 1, 6)
SCALE = Span(0, limits.SCALE_PERCENT, 0, 200)

_WRITTEN = {"if_": "if"}
_WORD_SPANS = {"add": SHIFT, "scale": SCALE, "gain": SHIFT, "dc": DC}
_PLAN_TESTS = {
    "from_round": ("first round", ROUNDS),
    "to_round": ("last round", ROUNDS),
    "self_at_most": ("most own health", PERCENT),
    "foes_at_least": ("fewest foes", COUNT),
    "allies_at_most": ("most allies", COUNT),
    "target_at_most": ("most target health", PERCENT),
    "target_at_least": ("least target health", PERCENT),
}


class Knob(Struct, frozen=True):
    """`value` is the number as it stands, if it is set. A trait is what points are spent on.

    `owner` and `what` word it for a game master, and may be missing from a stored one. A weighing adds
    `step` to a number that is no trait.
    One that `is_scaled` is searched from near 0 to some times its value, however large that is.
    """

    name: str
    path: Path
    value: int | None
    span: Span
    is_trait: bool = False
    what: str | None = None
    owner: str | None = None
    step: int = 0
    is_scaled: bool = False

    @property
    def field(self) -> str:
        return field_of(self.path)

    @property
    def label(self) -> str:
        """Reads like "Knight's armor", "the Kobold count" or "the round limit"."""
        if self.what is None:
            return self.name
        if self.owner is None:
            return f"the {self.what}"
        if self.path[-1] == "count":
            return f"the {self.owner} count"
        return (
            f"the {self.what} of {self.owner}" if self.owner.endswith(")") else f"{self.owner}'s {self.what}"
        )

    def at(self, value: int) -> str:
        """Reads like "Knight's armor at 3"."""
        if self.what is None:
            return f"{self.name} {value}"
        return f"{self.owner} \u00d7{value}" if self.path[-1] == "count" else f"{self.label} at {value}"

    def below(self, name: str, path: Path, owner: str | None = None) -> "Knob":
        """The same knob, seen from what holds it."""
        return replace(
            self,
            name=f"{name}.{self.name}",
            path=path + self.path,
            what=(self.what or self.name) if owner else f"{name} {self.what or self.name}",
            owner=owner,
        )


def field_of(path: Path) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{_WRITTEN.get(step, step)}" for step in path)[
        1:
    ]


def sheet_knobs(sheet: Contestant, setup: ResolvedSetup) -> Iterator[Knob]:
    """A contestant's knobs, with paths that start at the contestant."""
    rules = rules_of(setup)
    yield Knob("count", ("count",), sheet.count, COUNT)
    if rules.has_stat_blocks:
        yield from _printed_knobs(sheet)
        sheet = built(sheet)
    for name, value in sheet.attributes.items():
        yield Knob(name, ("attributes", name), value, ATTRIBUTE, is_trait=True)
    if not rules.has_stat_blocks:
        yield from _rolled_knobs(sheet, setup)
        yield Knob("armor", ("armor",), sheet.armor, POINTS, is_trait=True)
    by_kind: dict[str, Sequence[Attack | Aid]] = {"attacks": sheet.attacks, "aids": sheet.aids}
    for kind, moves in by_kind.items():
        for index, move in enumerate(moves):
            yield from (knob.below(move.name, (kind, index)) for knob in _move_knobs(move, setup))
    for name, power in powers_of(sheet).items():
        yield Knob(name, ("powers", name, "level"), int(power.level), LEVEL, is_trait=True)
        yield from (knob.below(name, ("powers", name)) for knob in _drawback_knobs(power))
    yield Knob("modifier", ("modifier",), sheet.modifier, ADJUSTMENT if rules.draws_cards else BONUS)
    if not rules.has_stat_blocks:
        yield Knob("actions", ("actions",), sheet.actions, ACTIONS, step=int(sheet.actions > 1))
    if setup.stakes == "chips":
        yield Knob("chips", ("chips",), sheet.chips, CHIPS, step=1)
    yield Knob("arrives", ("arrives",), sheet.arrives, ARRIVAL, what="round of arrival")
    for index, condition in enumerate(sheet.conditions):
        yield from _condition_knobs(condition, ("conditions", index), setup, ROUNDS)
    yield from _ability_knobs(sheet.abilities, setup)
    for name, pool in pools_of(sheet).items():
        yield Knob(f"pools.{name}", ("pools", name, "size"), pool.size, POINTS, what=f"{name} pool", step=1)
    yield from _tactics_knobs(sheet, setup)
    for name, value in sheet.unhurt.items():
        yield Knob(f"unhurt.{name}", ("unhurt", name), value, ATTRIBUTE, what=f"unhurt {name}")
    for track in cards.TRACK_QUALITIES if rules.has_qualities else ():
        yield Knob(
            f"wounds.{track}", ("wounds", track), sheet.wounds.get(track, 0), POINTS, what=f"{track} wounds"
        )


def level_knob(heroes: Sequence[Contestant]) -> Iterator[Knob]:
    """The level of all those who are given by class."""
    if levels := {each.level for each in heroes if each.class_}:
        yield Knob("level", ("level",), levels.pop() if len(levels) == 1 else None, CLASS_LEVEL, step=1)


def _printed_knobs(written: Contestant) -> Iterator[Knob]:
    """Scores are no knobs: a stat block has them already worked into its other numbers."""
    sheet = built(written)
    yield from level_knob([written])
    yield Knob("hp", ("hp",), sheet.hp, HIT_POINTS, is_trait=True, what="hit points", is_scaled=True)
    yield Knob("ac", ("ac",), sheet.ac, ARMOR_CLASS, is_trait=True, what="armor class")
    modifiers = {score: modifier_of(value) for score, value in sheet.scores.items()}
    initiative = modifiers["DEX"] if sheet.initiative is None else sheet.initiative
    yield Knob("initiative", ("initiative",), initiative, BONUS, is_trait=True)
    for score, bonus in (modifiers | sheet.saves).items():
        yield Knob(f"saves.{score}", ("saves", score), bonus, BONUS, is_trait=True, what=f"{score} save")
    if count := sheet.legendary_actions:
        yield Knob(
            "legendary_actions", ("legendary_actions",), count, ACTIONS, what="legendary actions", step=1
        )
    yield Knob("tactics.thrift", ("tactics", "thrift"), sheet.tactics.thrift, PERCENT, what="thrift")


def _printed_move_knobs(move: Attack | Aid) -> Iterator[Knob]:
    """Those that are printed. Dice are turned by their mean."""
    if isinstance(move, Attack):
        knobs = [
            Knob("damage", ("damage",), mean_points(move.damage), DAMAGE, is_trait=True),
            Knob("to_hit", ("to_hit",), move.to_hit, BONUS, is_trait=True, what="bonus to hit"),
            Knob("dc", ("dc",), move.dc, DC, is_trait=True, what="DC"),
        ]
    else:
        knobs = [Knob("heals", ("heals",), mean_points(move.heals), DAMAGE, is_trait=True, what="healing")]
    yield from (replace(knob, is_scaled=knob.span is DAMAGE) for knob in knobs if knob.value is not None)


def term_knobs(terms: Terms | ResolvedSetup, *, is_d20: bool = False) -> Iterator[Knob]:
    yield Knob("max_rounds", ("max_rounds",), terms.max_rounds, ROUNDS, what="round limit")
    if is_d20:
        return
    yield Knob("lead", ("lead",), terms.lead, LEAD, what="winning lead")
    yield Knob(
        "max_improvise", ("max_improvise",), terms.max_improvise, POINTS, what="most improvised damage"
    )
    yield Knob("max_effort", ("max_effort",), terms.max_effort, POINTS, what="most effort")


def side_knobs(side: ResolvedSide) -> Iterator[Knob]:
    """With paths that start at the side."""
    yield Knob("head_start", ("head_start",), side.head_start, HEAD_START, what="head start")
    yield Knob("lead", ("lead",), side.lead, LEAD, what="winning lead")


def world_knobs(world: World) -> Iterator[Knob]:
    for name, skill in world.skills.items():
        path = ("world", "skills", name, "untrained")
        yield Knob(f"world.{name}.untrained", path, skill.untrained, BONUS, what=f"untrained {name}")
    holders: list[tuple[str, Path, PowerTerms]] = [
        (name, ("world", "powers", name), terms) for name, terms in world.powers.items()
    ]
    if world.drawbacks:
        holders.append(("drawbacks", ("world", "drawbacks"), world.drawbacks))
    for name, place, terms in holders:
        for knob in _drawback_knobs(terms):
            yield knob.below(name, place).below("world", (), owner="the world")


def scene_knobs(scene: ResolvedScene) -> Iterator[Knob]:
    """Its terms, or the length of its rest, with paths that start at the scene."""
    if scene.setup:
        yield from term_knobs(scene.setup, is_d20=rules_of(scene.setup).has_stat_blocks)
    elif isinstance(scene.rest, SceneRest) and scene.rest.percent:
        yield Knob("percent", ("rest", "percent"), scene.rest.percent, BREATHER, what="percent of healing")
    elif isinstance(scene.rest, SceneRest):
        yield Knob("days", ("rest", "days"), scene.rest.days, DAYS, what="days of rest")


def _move_knobs(move: Attack | Aid, setup: ResolvedSetup) -> Iterator[Knob]:
    rules = rules_of(setup)
    place, condition = ("inflicts", move.inflicts) if isinstance(move, Attack) else ("grants", move.grants)
    if rules.has_stat_blocks:
        yield from _printed_move_knobs(move)
    elif isinstance(move, Attack):
        name, points = ("damage", move.points) if move.ploy is None else ("ploy", move.ploy)
        yield Knob(name, (name,), points, POINTS, is_trait=True)
    else:
        yield Knob("heals", ("heals",), move.points, POINTS, is_trait=True, what="healing")
        if move.skill:
            yield Knob(
                "difficulty", ("difficulty",), move.difficulty, ADJUSTMENT if rules.draws_cards else SHIFT
            )
    # Another use of a plain attack is not weighed, since that would change what a seed gives.
    is_plain = isinstance(move, Attack) and move.per == "contest" and move.targets == 1 and not condition
    yield Knob("uses", ("uses",), move.uses, POINTS, step=int(not is_plain))
    if move.uses is not None:
        yield Knob("spent", ("spent",), move.spent, POINTS, what="uses spent")
    targets = None if move.targets == "all" else move.targets
    yield Knob("targets", ("targets",), targets, COUNT, step=int(targets != 1))
    yield Knob("recharge", ("recharge",), move.recharge, D6 if rules.has_stat_blocks else DURATION, step=-1)
    if rules.has_attributes:
        yield Knob("tax", ("tax",), move.tax, POINTS, step=-1)
    if move.spend:
        yield Knob("cost", ("cost",), move.cost, POINTS, step=-1)
    yield from _ability_knobs(move.abilities, setup)
    if condition:
        yield from _condition_knobs(condition, (place,), setup, DURATION)


def _condition_knobs(condition: Condition, path: Path, setup: ResolvedSetup, rounds: Span) -> Iterator[Knob]:
    knobs = [Knob("rounds", ("rounds",), condition.rounds, ROUNDS if condition.ends else rounds, step=1)]
    modifiers = ADJUSTMENT if rules_of(setup).draws_cards else SHIFT
    for name, span in (("modifier", modifiers), ("armor", SHIFT), ("damage", POINTS), ("heals", POINTS)):
        value = getattr(condition, name)
        knobs.append(Knob(name, (name,), value, span, step=(value > 0) - (value < 0)))
    for name, what, dc in (("dc", "repeated DC", condition.dc), ("escape", "escape DC", condition.escape)):
        knobs += [Knob(name, (name,), dc, DC, what=what, step=1)] if dc else []
    knobs += _ability_knobs(condition.abilities, setup)
    return (knob.below(condition.name, path) for knob in knobs)


def _ability_knobs(abilities: Abilities, setup: ResolvedSetup) -> Iterator[Knob]:
    """Each number that is written. Abilities that share a name are numbered."""
    rows = list(labelled(abilities))
    for index, (label, (_, row)) in enumerate(zip(numbered([label for label, _ in rows]), rows, strict=True)):
        knobs: list[Knob] = []
        for part, words in (("if_", TESTS), ("do", EFFECTS)):
            for name, attribute, value in words_in(getattr(row, part)):
                takes, path = words[name].takes, (part, attribute)
                span = _WORD_SPANS.get(name, PERCENT if takes == "percent" else POINTS)
                if takes == "condition":
                    knobs += _condition_knobs(value, path, setup, DURATION)
                elif takes == "pools":
                    gains = ((pool, points) for pool, points in value.items() if isinstance(points, int))
                    knobs += (
                        Knob(f"{name}.{pool}", (*path, pool), n, span, what=f"gain of {pool}")
                        for pool, n in gains
                    )
                elif takes in ("number", "percent", "amount") and isinstance(value, int):
                    knobs.append(Knob(name, path, value, span, what=name.replace("_", " ")))
        yield from (knob.below(label, ("abilities", index)) for knob in knobs)


def _tactics_knobs(sheet: Contestant, setup: ResolvedSetup) -> Iterator[Knob]:
    words = {"effort": "effort", "reserve": "reserve", "improvise": "improvised damage"}
    for name, what in (
        (words if rules_of(setup).has_effort else {}) | {"yield_at": "yielding point"}
    ).items():
        yield Knob(f"tactics.{name}", ("tactics", name), getattr(sheet.tactics, name), POINTS, what=what)
    for index, line in enumerate(sheet.tactics.plan):
        for test, (what, span) in _PLAN_TESTS.items():
            if (value := getattr(line.when, test)) is not None:
                path = ("tactics", "plan", index, "when", test)
                yield Knob(
                    f"plan.{index + 1}.{test}", path, value, span, what=f"{what} in plan line {index + 1}"
                )


def _drawback_knobs(terms: PowerTerms) -> Iterator[Knob]:
    for term, span in (("uses", POINTS), ("tax", POINTS), ("windup", ROUNDS), ("backfire", POINTS)):
        yield Knob(term, (term,), getattr(terms, term), span)


def _rolled_knobs(sheet: Contestant, setup: ResolvedSetup) -> Iterator[Knob]:
    """The skills or qualities on the sheet, and those that it lacks but may have to roll."""
    everyone = [entrant for side in setup.sides for entrant in side.contestants]
    attacks = [attack for entrant in everyone for attack in entrant.attacks]
    rolled = [
        *(sheet.substitute or skill for skill in setup.skills),
        sheet.defense,
        *(move.skill for move in (*sheet.attacks, *sheet.aids)),
    ]
    rolled += [attack.against for attack in attacks]
    if rules_of(setup).has_qualities:
        rolled += cards.ALWAYS_QUALITIES
    powers = [*setup.world.powers, *(name for entrant in everyone for name in entrant.powers)]
    taken = set(map(names.fold, (*sheet.attributes, *powers, NEXT_ROLL)))
    for name in filter(None, (*sheet.skills, *sheet.qualities, *rolled)):
        if names.fold(name) in taken:
            continue
        taken.add(names.fold(name))
        if rules_of(setup).has_attributes:
            bonus = sheet.skills.get(name, untrained_bonus(setup.world, name))
            yield Knob(name, ("skills", name), bonus, BONUS, is_trait=True)
        else:
            level = int(sheet.qualities.get(name, cards.AVERAGE))
            yield Knob(name, ("qualities", name), level, LEVEL, is_trait=True)
