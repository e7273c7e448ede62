"""The `d20` ruleset, as far as the code that all rulesets share asks. Its play is in `rules.d20`."""

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.rulesets.base import Rules, Spell
from upperhand.rules.rulesets.fields import D20_TERMS, refuse_foreign
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import ResolvedSetup, Setup, Tactics
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.terms import HouseTerms
from upperhand.schemas.setup.worlds import World

HP = "hp"
# The terms that have one value here, which a resolved set-up spells out.
_SETTLED = {
    "stakes": ("damage",),
    "order": ("fixed", "initiative"),
    "effort": ("off",),
    "skill": ("d20",),
    "harms": (HP,),
}
_LONG_FIGHT_ROUNDS = 100


class D20Rules(Rules):
    name = "d20"
    usual_world = World(ruleset="d20")
    usual_order = "fixed"
    has_stat_blocks = True

    def resolve_world(self, world: World, field: str) -> World:
        refuse_foreign(world, "d20", field, dice=("budget", "max_refund", "prices"))
        return world

    def resolve_terms(self, setup: Setup, terms: ResolvedSetup) -> ResolvedSetup:
        house = tuple(name for name in HouseTerms.__struct_fields__ if name not in D20_TERMS)
        refuse_foreign(setup, "d20", "", dice=(*house, "lead", "teamwork"))
        for name, allowed in _SETTLED.items():
            if (given := getattr(setup, name)) and not (
                isinstance(given, str) and names.find(given, allowed)
            ):
                raise Invalid(
                    f"in the d20 ruleset this is always {allowed[0]}; leave it out, or set ruleset to dice",
                    field=name,
                )
        rounds = setup.max_rounds or _LONG_FIGHT_ROUNDS
        return replace(terms, stakes="damage", order="fixed", skill="d20", harms=HP, max_rounds=rounds)

    def resolve_tactics(self, tactics: Tactics, setup: ResolvedSetup, field: str) -> Tactics:
        return tactics

    def resolve_harmed(self, name: str, world: World, field: str, spell: Spell) -> str:
        return self.choose_tiring(world, name, field)

    def choose_tiring(self, world: World, name: str, field: str) -> str:
        names.choose(name, (HP, "hit points"), "something that can be lost", field)
        return HP

    def starting_traits(self, sheet: Sheet) -> dict[str, int]:
        return {HP: sheet.hp or 0}

    def unhurt_traits(self, sheet: Sheet) -> dict[str, int]:
        return {HP: sheet.max_hp or sheet.hp or 0}

    def vitals(self, world: World) -> list[str]:
        return [HP]

    def damage_path(self, world: World, trait: str) -> tuple[str, ...]:
        return (trait,)
