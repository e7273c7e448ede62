"""Checks a set-up and fills in its defaults."""

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.rows import listed
from upperhand.rules.memo import Memo
from upperhand.rules.play.traits import starts_out
from upperhand.rules.setup.admission import Admission
from upperhand.rules.setup.sheets import evident_ruleset
from upperhand.rules.setup.terms import evident_stakes, resolve_terms
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas.base import RULES_VERSIONS
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import ResolvedSetup, ResolvedSide, Setup, Side

_resolved_terms = Memo[ResolvedSetup](most_bytes=2**18)


def resolve(setup: Setup, *, as_stored: bool = False) -> ResolvedSetup:
    """The set-up as it will be played. Resolving that again changes nothing.

    `as_stored` keeps apart names that differ only by an apostrophe, since a stored log or job may hold both.
    """
    resolved = spell_out(setup, as_stored=as_stored)
    standing = 0
    for index, side in enumerate(resolved.sides):
        able = [each for each in side.contestants if not starts_out(resolved.world, each)]
        if able and all(each.arrives for each in able):
            raise Invalid(
                "nobody of this side stands in round 1, so it is beaten before anyone arrives; "
                "remove arrives from one of them",
                field=f"sides[{index}].contestants",
            )
        standing += bool(able)
    if standing < 2:
        raise Invalid(
            "fewer than two sides have anyone standing; heal or replace those who are out", field="sides"
        )
    return resolved


def spell_out(setup: Setup, *, as_stored: bool = False) -> ResolvedSetup:
    """`resolve`, whether or not anyone is fit to play."""
    if len(setup.sides) < 2:
        raise Invalid(f"a contest needs at least two sides, not {len(setup.sides)}; add one", field="sides")
    terms = _terms(setup)
    admission = Admission(terms, len(setup.sides))
    if as_stored:
        admission.keep_spellings(each for side in setup.sides for each in side.contestants)
    sides: list[ResolvedSide] = []
    taken: set[str] = set()
    for index, side in enumerate(setup.sides):
        name = _side_name(side, index, taken)
        written = (replace(each, surprised=True) if side.surprised else each for each in side.contestants)
        sides.append(
            ResolvedSide(
                name=name,
                contestants=admission.admit(written, f"sides[{index}].contestants"),
                head_start=side.head_start,
                lead=side.lead,
                goal=side.goal and names.tidy(side.goal, f"sides[{index}].goal"),
            )
        )
    admission.close()
    return replace(terms, sides=tuple(sides))


def _side_name(side: Side, index: int, taken: set[str]) -> str:
    field = f"sides[{index}].name"
    name = names.tidy(side.name or f"Side {index + 1}", field)
    if names.fold(name) in taken:
        raise Invalid(f"another side is named {name!r}; give each side its own name", field=field)
    taken.add(names.fold(name))
    return name


def _terms(setup: Setup) -> ResolvedSetup:
    if isinstance(setup.world, str):
        raise Invalid(
            "a stored world lives on a server; use one (--url), or write the world here", field="world"
        )
    if setup.rules_version not in RULES_VERSIONS:
        raise Invalid(
            f"this release plays the rules up to version {RULES_VERSIONS[-1]}; use a later release",
            field="rules_version",
        )
    sheets = [contestant for side in setup.sides for contestant in side.contestants]
    ruleset = setup.ruleset or (setup.world and setup.world.ruleset) or evident_ruleset(sheets)
    evident, written = evident_stakes(sheets, setup.sides), setup.world
    usual = written.terms.skill if written and written.terms else None
    skills = set(map(names.loose, listed(setup.skill or usual or ())))
    on_sheets = [
        name.strip()
        for each in sheets
        for name in (*each.skills, *each.qualities, *each.powers)
        if names.loose(name) in skills
    ]
    races = [(side.lead, side.head_start) for side in setup.sides]
    return _resolved_terms.of(
        (replace(setup, sides=()), races, ruleset, evident, on_sheets),
        lambda: resolve_terms(setup, resolve_world(written, ruleset), evident=evident, on_sheets=on_sheets),
    )
