"""Checks a set-up and fills in its defaults."""

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import cards
from upperhand.rules.play.traits import starts_out
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.rules.setup.admission import Admission
from upperhand.rules.setup.sheets import TraitNames
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas.base import RULES_VERSIONS
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setups import ResolvedSetup, ResolvedSide, Setup, Side

LONG_CONTEST_ROUNDS = 100


def resolve(setup: Setup) -> ResolvedSetup:
    """The set-up as it will be played. Resolving that again changes nothing."""
    if len(setup.sides) < 2:
        raise Invalid(f"a contest needs at least two sides, not {len(setup.sides)}; add one", field="sides")
    terms = _terms(setup)
    admission = Admission(terms, len(setup.sides))
    sides: list[ResolvedSide] = []
    taken: set[str] = set()
    for index, side in enumerate(setup.sides):
        name = _side_name(side, index, taken)
        sides.append(
            ResolvedSide(
                name=name, contestants=admission.admit(side.contestants, f"sides[{index}].contestants")
            )
        )
    admission.close()
    standing = [side for side in sides if not all(starts_out(terms.world, each) for each in side.contestants)]
    if len(standing) < 2:
        raise Invalid(
            "fewer than two sides have anyone standing; heal or replace those who are out", field="sides"
        )
    return replace(terms, sides=tuple(sides))


def _side_name(side: Side, index: int, taken: set[str]) -> str:
    field = f"sides[{index}].name"
    name = names.tidy(side.name or f"Side {index + 1}", field)
    if names.fold(name) in taken:
        raise Invalid(f"another side is named {name!r}; give each side its own name", field=field)
    taken.add(names.fold(name))
    return name


def _terms(setup: Setup) -> ResolvedSetup:
    """Everything but the sides."""
    if isinstance(setup.world, str):
        raise Invalid(
            "a stored world lives on a server; use one (--url), or write the world here", field="world"
        )
    if setup.rules_version not in RULES_VERSIONS:
        raise Invalid(
            f"this release plays the rules up to version {RULES_VERSIONS[-1]}; use a later release",
            field="rules_version",
        )
    ruleset = setup.ruleset or (setup.world and setup.world.ruleset) or "dice"
    refuse_foreign(setup, ruleset, "", dice=("die", "damage_cap", "max_improvise"))
    world = resolve_world(setup.world, ruleset)
    contestants = [contestant for side in setup.sides for contestant in side.contestants]
    stakes = setup.stakes or ("damage" if any(each.attacks for each in contestants) else "advantage")
    if setup.lead is not None and stakes == "damage":
        raise Invalid(
            "a lead counts only under advantage stakes; remove it, or set those stakes", field="lead"
        )
    # The sheets' spelling of the skill wins, because that is the one that state shows.
    on_sheets = (
        name.strip() for each in contestants for name in (*each.skills, *each.qualities, *each.powers)
    )
    skill = setup.skill and TraitNames(world, also=on_sheets)(setup.skill, "skill")
    terms = ResolvedSetup(
        name=setup.name and names.tidy(setup.name, "name"),
        ruleset=ruleset,
        stakes=stakes,
        order=setup.order or rules_of(ruleset).usual_order,
        effort="off",
        skill=skill or world.roles.get("BS", cards.DEFAULT_SKILL),
        harms=world.roles.get("BE", "body"),
        max_rounds=setup.max_rounds or (LONG_CONTEST_ROUNDS if stakes == "damage" or setup.lead else 1),
        lead=setup.lead,
        seed=setup.seed,
        rules_version=setup.rules_version,
        world=world,
        sides=(),
    )
    return rules_of(ruleset).resolve_terms(setup, terms)
