"""The builds of the kernel: one source, compiled with some fields taken to be constants.

A build is chosen by what the packed records hold, so a rule that nobody uses costs no time, in play or in
compiling. `compiling` reads such a field as its constant, and drops what is written to it.
"""

from collections.abc import Callable, Set
from itertools import chain
from typing import NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., object])


def names(*lines: str) -> list[str]:
    return [name for line in lines for name in line.split()]


# A field may be listed only if play never makes it other than 0 while all of its group start at 0.
_GROUPS = {
    "moves": names(
        "hindrance kind against harms other_vital uses is_conditional never_clashes adds_margin attribute",
        "has_other_dice",
    ),
    "terms": names(
        "for_advantage only_winner_acts is_simultaneous is_opposed has_free_order is_mid_round",
        "may_push owes effort_before effort_after",
    ),
    "tactics": names(
        "more_actions acts_from arrives last_arrival is_back was_revived armor_stops_half to_come",
        "slot_bytes held added_modifier added_armor drain stuns condition next_effect",
        "role when is_selective is_area meets_cover recharged better",
    ),
    "rare": names(
        "known is_resumed is_over shown is_capped more_handfuls first_attribute strength_cell speed_cell",
        "payer_count has_next_skill entered has_abilities spends ends is_unlimited",
        "has_teams for_chips stage stage_count has_fixed_order fixed_key to_group",
    ),
}
# The groups that each reach takes in.
_REACHES = {
    "plain": (),
    "terms": ("moves", "terms"),
    "tactics": ("moves", "tactics"),
    "everything": tuple(_GROUPS),
}
_TAXES = names("tax owes_tax")
_OF_CARDS, _OF_DICE = names("backfire power_uses"), names("owes may_push is_capped payer_count")


class Build(NamedTuple):
    draws_cards: bool
    reach: str

    @property
    def name(self) -> str:
        return f"{'cards' if self.draws_cards else 'dice'}_{self.reach}"

    @property
    def has_tactics(self) -> bool:
        return "tactics" in _REACHES[self.reach]

    @property
    def left_out(self) -> list[str]:
        foreign = _OF_DICE if self.draws_cards else _OF_CARDS + _TAXES * (not self.has_tactics)
        groups = (fields for group, fields in _GROUPS.items() if group not in _REACHES[self.reach])
        return [*foreign, *chain.from_iterable(groups)]

    @property
    def constants(self) -> dict[str, int]:
        facts = {"draws_cards": int(self.draws_cards), "has_tactics": int(self.has_tactics)}
        return dict.fromkeys(self.left_out, 0) | facts


# The usual order of `cards` is among the terms, so a build of theirs without those would seldom serve.
BUILDS = (
    *(Build(False, reach) for reach in _REACHES),
    *(Build(True, reach) for reach, groups in _REACHES.items() if "terms" in groups),
)


class D20Build(NamedTuple):
    """No build of `d20` has a table to ask."""

    name: str
    left_out: tuple[str, ...] = ()

    @property
    def constants(self) -> dict[str, int]:
        return dict.fromkeys(("table", *self.left_out), 0)


AnyBuild = Build | D20Build
# For creatures that have one attack or one routine, and nothing else to choose.
D20_PLAIN = D20Build(
    "d20_plain",
    tuple(
        names(
            "triggers has_statuses has_choice has_ranks is_limited is_aid bars focus yield_at deed_count",
            "follow_up_count is_untidy flees given_bonus given_sway aims_by_worth rolls_hit_points",
            "script plan legends temporary is_choosy",
            "is_reordered is_delaying to_group",
        )
    ),
)
D20_EVERYTHING = D20Build("d20_everything")
EVERY_BUILD: tuple[AnyBuild, ...] = (*BUILDS, D20_PLAIN, D20_EVERYTHING)


def build_for(used: Set[str]) -> Build:
    """The least build that can play records in which only the `used` fields are other than 0."""
    draws_cards = "draws_cards" in used
    return next(each for each in BUILDS if each.draws_cards == draws_cards and used.isdisjoint(each.left_out))


def kept_apart(function: Function) -> Function:
    """Marks a step that is called, where every other is inlined: it is long, and used in several places."""
    function.is_kept_apart = True  # type: ignore[attr-defined]
    return function
