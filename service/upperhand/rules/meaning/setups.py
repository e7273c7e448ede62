"""Writes into a new set-up, adventure or reinforcement what it plainly means, and says what was chosen.

Nothing that is stored passes through here, so it keeps its meaning whatever is decided here later.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.adventure.resolve import written_setup
from upperhand.rules.meaning import doubts, sheets, skills
from upperhand.rules.meaning.reading import Reading
from upperhand.rules.meaning.terms import AnyTerms, with_everyday_skills, with_usual_terms
from upperhand.rules.meaning.words import Lookalikes
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import short_name
from upperhand.rules.setup.mends import field_at
from upperhand.rules.setup.sheets import evident_ruleset
from upperhand.rules.setup.terms import evident_stakes, with_defaults
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.reviews import Interpretation, Path
from upperhand.schemas.setup.setups import Contestant, ResolvedSetup, Setup
from upperhand.schemas.setup.terms import Stakes, Terms
from upperhand.schemas.setup.worlds import World

Subject = TypeVar("Subject", bound=Setup | Adventure)
Cast = tuple[Contestant, ...]
# Lists of contestants, each under its path in what was written.
Casts = Mapping[Path, Cast]

# The stakes, and the skill unless it is the ruleset's own.
Round = tuple[Stakes, str | None]


def as_meant(written: Subject) -> tuple[Subject, list[Interpretation]]:
    """Reading the result again changes nothing."""
    meant: Any
    if isinstance(written, Adventure):
        meant, choices = _adventure(_with_foes_named(written))
    else:
        assert isinstance(written, Setup)
        casts = {("sides", at, "contestants"): side.contestants for at, side in enumerate(written.sides)}
        meant, read, choices = casts_as_meant(written, dict(casts.items()))
        sides = (replace(side, contestants=read[at]) for side, at in zip(written.sides, casts, strict=True))
        meant = replace(meant, sides=tuple(sides))
    return meant, choices


def casts_as_meant(
    terms: Setup, casts: Casts, sides: skills.Sides | None = None
) -> tuple[Setup, Casts, list[Interpretation]]:
    """Each cast is a side, unless `sides` groups them. The contestants of `terms` are not read."""
    everyone = [sheet for cast in casts.values() for sheet in cast]
    terms, reading = _begin(terms, everyone)
    if reading is None:
        return terms, casts, []
    in_force = with_defaults(terms, reading.world.terms)
    terms, contests = _contest(reading, terms, in_force, sides or list(casts.values()), terms.name, ())
    known = doubts.lookalikes(reading, everyone)
    read = {place: _cast(reading, cast, place, known, contests) for place, cast in casts.items()}
    return terms, read, reading.shown()


def joiners_as_meant(
    setup: ResolvedSetup, present: Sequence[Contestant], joining: Cast
) -> tuple[Cast, list[Interpretation]]:
    if rules_of(setup).has_stat_blocks:
        return joining, []
    reading, contests = Reading(setup.world), [(setup.stakes, skill) for skill in setup.skills]
    return _cast(
        reading, joining, ("contestants",), doubts.lookalikes(reading, [*present, *joining]), contests
    ), reading.shown()


def fighter_as_meant(reading: Reading, sheet: Contestant) -> Contestant:
    """One sheet by itself. Paths start at the sheet."""
    return _read(reading, sheet, (), Lookalikes(()), [("damage", None)])


def texts_of(choices: Sequence[Interpretation]) -> list[str]:
    return [each.text for each in choices]


def _begin(written: Subject, everyone: Sequence[Contestant]) -> tuple[Subject, Reading | None]:
    """There is nothing to read in stat blocks, and resolving refuses a world that is only named."""
    world = written.world
    if isinstance(world, str):
        return written, None
    rules = rules_of(written.ruleset or (world and world.ruleset) or evident_ruleset(everyone))
    if rules.has_stat_blocks:
        return written, None
    if rules.has_attributes:
        world = with_everyday_skills(world or World())
    return replace(written, world=world), Reading(resolve_world(world, rules.name))


def _with_foes_named(written: Adventure) -> Adventure:
    scenes = (
        replace(each, foes_name=each.foes_name or "Foes") if each.foes else each for each in written.scenes
    )
    return replace(written, scenes=tuple(scenes))


def _adventure(written: Adventure) -> tuple[Adventure, list[Interpretation]]:
    party = written.party.contestants
    everyone = [*party, *(foe for scene in written.scenes for foe in scene.foes)]
    written, reading = _begin(written, everyone)
    if reading is None:
        return written, []
    known = doubts.lookalikes(reading, everyone)
    scenes, contests = [], list[Round]()
    for index, scene in enumerate(written.scenes):
        if scene.foes:
            in_force = with_defaults(with_defaults(scene, written), reading.world.terms)
            sides = written_setup(written, index).sides
            evident = evident_stakes([each for side in sides for each in side.contestants], sides)
            in_force = replace(in_force, stakes=in_force.stakes or evident)
            at: Path = ("scenes", index)
            read, own = _contest(reading, scene, in_force, [party, scene.foes], scene.name, at)
            contests += own
            foes = _cast(reading, scene.foes, (*at, "foes"), known, own)
            scenes.append(replace(read, foes=foes))
        else:
            scenes.append(scene)
    party = _cast(reading, party, ("party", "contestants"), known, list(dict.fromkeys(contests)))
    meant = replace(written, party=replace(written.party, contestants=party), scenes=tuple(scenes))
    return meant, reading.shown()


def _contest(
    reading: Reading, written: AnyTerms, in_force: Terms, sides: skills.Sides, title: str | None, at: Path
) -> tuple[AnyTerms, list[Round]]:
    everyone = [sheet for side in sides for sheet in side]
    stakes = in_force.stakes or evident_stakes(everyone, written.sides if isinstance(written, Setup) else ())
    is_fight = stakes == "damage"
    of_wills = bool(
        names.find(short_name(in_force.harms or ""), ("mind", reading.world.roles.get("ME", "ME")))
    )
    place, known = (*at, "skill"), doubts.lookalikes(reading, everyone)
    named: Any = in_force.skill
    if named is None:
        field = field_at(place)
        named = (
            skills.skill_of_fight(reading, sides, title, field, of_wills)
            if is_fight
            else skills.skill_of_contest(reading, sides, title, field)
        )
        if named and not names.find(named, [reading.plain_skill]):
            text = f"{title.strip() if title and at[:1] == ('scenes',) else 'This'} is a contest of {named}."
            reading.choose(place, text, f"Roll {reading.plain_skill}", skill=reading.plain_skill)
    elif isinstance(named, str):
        named = doubts.spelt(reading, named, known, place)
    else:
        named = tuple(doubts.spelt(reading, each, known, (*place, n)) for n, each in enumerate(named))
    could_be = () if is_fight and not of_wills else skills.differing_talents(reading, everyone)
    in_turn = (named,) if isinstance(named, str) else named or ()
    for skill in in_turn:
        doubts.place_skill(
            reading, skill, [each for each in everyone if not each.substitute], could_be, place
        )
    written = written if named == in_force.skill else replace(written, skill=named)
    return with_usual_terms(written, reading.world, in_force, stakes), [
        (stakes, each) for each in in_turn or (None,)
    ]


def _cast(
    reading: Reading,
    cast: Cast,
    at: Path,
    known: Lookalikes,
    contests: Sequence[Round],
) -> Cast:
    """A party meets several `contests` with the same sheets."""
    return tuple(_read(reading, sheet, (*at, index), known, contests) for index, sheet in enumerate(cast))


def _read(
    reading: Reading, sheet: Contestant, at: Path, known: Lookalikes, contests: Sequence[Round]
) -> Contestant:
    made = len(reading.choices)
    fights = {skill for stakes, skill in contests if stakes == "damage"}
    sheet = doubts.with_own_skills(reading, sheet, at, known)
    for skill in filter(None, (skill for _, skill in contests)):
        sheet = doubts.with_substitute(reading, sheet, at, skill, len(contests) == 1)
    if fights:
        sheet = sheets.armed(reading, sheet, at, next(iter(fights)) if len(fights) == 1 else None)
        sheet = _choosing_attacks(reading, sheet, at)
    if any(stakes != "damage" for stakes, _ in contests):
        sheet = sheets.with_ploys(reading, sheet, at)
    ploys = tuple(each if each.ploy is not None else replace(each, skill=None) for each in sheet.attacks)
    doubts.place_own_skills(reading, sheet if fights else replace(sheet, attacks=ploys, defense=None), at)
    if sheet.character:
        # Their own sheet is not the set-up's to change.
        own = tuple(field_at((*at, name)) for name in ("attacks", "defense"))
        reading.choices[made:] = (
            replace(each, overrule=None) if each.field.startswith(own) else each
            for each in reading.choices[made:]
        )
    return sheet


def _choosing_attacks(reading: Reading, sheet: Contestant, at: Path) -> Contestant:
    planned = {names.loose(line.use) for line in sheet.tactics.plan if line.use}
    free = [
        each.name for each in sheet.attacks if each.ploy is None and names.loose(each.name) not in planned
    ]
    if sheet.tactics.attacks or len(free) < 2:
        return sheet
    who = f" for {sheet.name.strip()}" if sheet.name else ""
    text = f"Automatic play{who} uses whichever of {names.listing(free)} serves best."
    reading.choose((*at, "tactics", "attacks"), text, "Use the first listed", attacks="listed")
    return replace(sheet, tactics=replace(sheet.tactics, attacks="best"))
