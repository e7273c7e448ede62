"""Settles a contest's terms: its own, else its world's, else its ruleset's."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import cards
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.rules.rulesets.fields import D20_TERMS
from upperhand.rules.setup.metadata import checked_meta
from upperhand.rules.setup.sheets import TraitNames
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import Contestant, ResolvedSetup, Setup, Side
from upperhand.schemas.setup.terms import HouseTerms, Stakes, Terms
from upperhand.schemas.setup.worlds import World

LONG_CONTEST_ROUNDS = 100

AnyTerms = TypeVar("AnyTerms", bound=Terms)


def with_defaults(terms: AnyTerms, defaults: Terms | None) -> AnyTerms:
    """`terms`, with what they leave out taken from `defaults`. A lead comes only where it can count."""
    if defaults is None:
        return terms
    taken = {
        name: getattr(defaults, name) for name in Terms.__struct_fields__ if getattr(terms, name) is None
    }
    if terms.stakes in ("damage", "chips"):
        taken.pop("lead", None)
    return replace(terms, **taken)


def evident_stakes(sheets: Sequence[Contestant], sides: Iterable[Side] = ()) -> Stakes:
    """For a contest that names none."""
    if any(each.chips for each in sheets):
        return "chips"
    attacks = [attack for each in sheets for attack in each.attacks]
    is_race = any(side.head_start or side.lead for side in sides)
    return "damage" if any(each.ploy is None for each in attacks) and not is_race else "advantage"


def resolve_terms(
    written: Setup, world: World, *, evident: Stakes, on_sheets: Iterable[str] = ()
) -> ResolvedSetup:
    """Everything but the sides.

    `world` is resolved. The sheets' spelling of the skill wins, as state shows that.
    """
    rules, usual = rules_of(world), world.terms or Terms()
    stakes = written.stakes or usual.stakes or ("damage" if rules.has_stat_blocks else evident)
    setup = with_defaults(
        replace(written, stakes=stakes) if written.stakes or not usual.stakes else written, usual
    )
    refuse_foreign(setup, rules.name, "", dice=("die", "damage_cap", "max_improvise"), d20=D20_TERMS)
    _refuse_idle_races(setup, stakes)
    skill = _spelled(setup.skill, TraitNames(world, also=on_sheets))
    is_open_ended = stakes != "advantage" or setup.lead or any(side.lead for side in setup.sides)
    usual_rounds = len(skill) if isinstance(skill, tuple) else 1
    house: dict[str, Any] = {name: getattr(setup, name) for name in HouseTerms.__struct_fields__}
    terms = ResolvedSetup(
        **house,
        name=setup.name and names.tidy(setup.name, "name"),
        ruleset=rules.name,
        stakes=stakes,
        order=setup.order or rules.usual_order,
        effort="off",
        skill=skill or world.roles.get("BS", cards.DEFAULT_SKILL),
        harms=world.roles.get("BE", "body"),
        max_rounds=setup.max_rounds or (LONG_CONTEST_ROUNDS if is_open_ended else usual_rounds),
        lead=setup.lead,
        advantage_name=setup.advantage_name and names.tidy(setup.advantage_name, "advantage_name"),
        teamwork=setup.teamwork if stakes == "advantage" else None,
        seed=setup.seed,
        rules_version=setup.rules_version,
        world=world,
        sides=(),
        turn_seconds=setup.turn_seconds,
        meta=checked_meta(setup.meta, "meta"),
    )
    return rules.resolve_terms(setup, terms)


def _spelled(skill: str | tuple[str, ...] | None, spell: TraitNames) -> str | tuple[str, ...] | None:
    if isinstance(skill, tuple):
        return tuple(spell(name, f"skill[{index}]") for index, name in enumerate(skill))
    return skill and spell(skill, "skill")


def _refuse_idle_races(setup: Setup, stakes: Stakes) -> None:
    given = {"lead": setup.lead}
    for index, side in enumerate(setup.sides):
        given |= {f"sides[{index}].lead": side.lead, f"sides[{index}].head_start": side.head_start}
    for field, value in given.items():
        if value and stakes != "advantage":
            what = "a lead" if field.endswith("lead") else "a head start"
            raise Invalid(
                f"{what} counts only under advantage stakes; remove it, or set those stakes", field=field
            )
