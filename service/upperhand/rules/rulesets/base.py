"""What a ruleset decides. All other rules are the same in every ruleset."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import TypeVar

from upperhand.rules.luck.dice import USUAL_DIE, Dice, parse
from upperhand.schemas.base import Ruleset
from upperhand.schemas.play.position import Strike
from upperhand.schemas.setup.setups import ResolvedSetup, Setup, Tactics
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.terms import Order
from upperhand.schemas.setup.worlds import World

NEXT_ROLL = "next_roll"

AnySheet = TypeVar("AnySheet", bound=Sheet)
# Gives a trait's name, written at a field, its one spelling.
Spell = Callable[[str, str], str]


class Rules(ABC):
    """Sheets are resolved ones, except in the methods that resolve them. `traits` are as they now stand."""

    name: Ruleset
    usual_world: World
    usual_order: Order
    # Traits that every sheet has without saying so.
    built_in_traits: tuple[str, ...] = ()
    # A sheet has attributes and skills, or else qualities, powers and wound tracks.
    has_attributes = False
    has_qualities = False
    has_effort = False
    rolls_dice = False
    draws_cards = False
    # Whether a blow deals its margin, so that an attack needs no points.
    deals_margin = False
    # Whether sheets are stat blocks, played by `rules.d20` with every word of the abilities.
    has_stat_blocks = False

    @abstractmethod
    def resolve_world(self, world: World, field: str) -> World: ...

    @abstractmethod
    def resolve_terms(self, setup: Setup, terms: ResolvedSetup) -> ResolvedSetup: ...

    def resolve_traits(self, sheet: AnySheet, world: World, field: str, spell: Spell) -> AnySheet:
        return sheet

    @abstractmethod
    def resolve_harmed(self, name: str, world: World, field: str, spell: Spell) -> str:
        """The trait that an attack's `harms` names."""

    @abstractmethod
    def resolve_tactics(self, tactics: Tactics, setup: ResolvedSetup, field: str) -> Tactics: ...

    def check_modifier(self, modifier: int, field: str) -> None:  # noqa: B027
        """By default any will do."""

    @abstractmethod
    def choose_tiring(self, world: World, name: str, field: str) -> str:
        """The trait that `name` means, among those that fatigue can come off."""

    @abstractmethod
    def starting_traits(self, sheet: Sheet) -> dict[str, int]:
        """What damage and fatigue can lower, as the sheet has it."""

    @abstractmethod
    def unhurt_traits(self, sheet: Sheet) -> dict[str, int]:
        """The same at full health, as far as the sheet alone tells."""

    @abstractmethod
    def vitals(self, world: World) -> list[str]:
        """The traits that put someone out when they reach 0."""

    @abstractmethod
    def damage_path(self, world: World, trait: str) -> tuple[str, ...]:
        """The traits that damage to `trait` runs through."""

    def is_physical(self, world: World, trait: str) -> bool:
        """Whether strength and armor count in a blow to `trait`."""
        return True

    def bare_strike(self, vital: str, points: int) -> Strike:
        """The blow of someone who uses no attack from their sheet."""
        return Strike(kind="attack", harms=vital, points=0)

    def die(self, tactics: Tactics) -> Dice | None:
        """The die that these tactics roll. None is the deck."""
        return parse(tactics.die or USUAL_DIE)

    def wound_penalty(self, sheet: Sheet, traits: Mapping[str, int]) -> int:
        return 0

    def initiative_parts(self, world: World, sheet: Sheet, traits: Mapping[str, int]) -> dict[str, int]:
        """What is added to the die or the card."""
        return {}
