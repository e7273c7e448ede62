"""The builds of the kernel: one source, compiled with some fields taken to be constants.

A build is chosen by what the packed records hold, so a rule that nobody uses costs no time, in play or in
compiling. `compiling` reads such a field as its constant, and drops what is written to it.
"""

from collections.abc import Callable, Set
from typing import NamedTuple, TypeVar

from upperhand.kernel.records import names

Function = TypeVar("Function", bound=Callable[..., object])

# A field may be listed only if play never makes it other than 0 while all that are left out start at 0.
_OPTIONS = names(
    "for_advantage only_winner_acts is_simultaneous is_opposed has_free_order may_push is_capped",
    "is_mid_round is_resumed is_over known hindrance owes kind against harms uses is_conditional",
    "effort_before effort_after more_handfuls first_attribute adds_margin never_clashes shown",
)
_WHOLE_FIGHTS = names(
    "more_actions acts_from arrives last_arrival to_come is_back was_revived armor_stops_half",
    "slot_bytes held added_modifier added_armor drain stuns condition next_effect",
    "role when is_selective is_area recharged payer_count has_next_skill entered",
)
_TAXES = names("tax owes_tax")
_OF_OTHER_RULESET = {False: names("backfire power_uses"), True: names("owes may_push is_capped payer_count")}


class Build(NamedTuple):
    """A `plain` build plays fresh fights on the usual terms, a `full` one any terms, a `rich` one all."""

    draws_cards: bool
    reach: str

    @property
    def name(self) -> str:
        return f"{'cards' if self.draws_cards else 'dice'}_{self.reach}"

    @property
    def left_out(self) -> list[str]:
        left_out = _OF_OTHER_RULESET[self.draws_cards]
        if self.reach != "rich":
            left_out = left_out + _WHOLE_FIGHTS + ([] if self.draws_cards else _TAXES)
        return left_out + _OPTIONS if self.reach == "plain" else left_out

    @property
    def constants(self) -> dict[str, int]:
        facts = {"draws_cards": int(self.draws_cards), "is_rich": int(self.reach == "rich")}
        return dict.fromkeys(self.left_out, 0) | facts


# Cards are seldom played without options, so a plain build of theirs would not repay its compiling.
BUILDS = (
    *(Build(False, reach) for reach in ("plain", "full", "rich")),
    *(Build(True, reach) for reach in ("full", "rich")),
)


def build_for(used: Set[str]) -> Build:
    """The least build that can play records in which only the `used` fields are other than 0."""
    draws_cards = "draws_cards" in used
    return next(each for each in BUILDS if each.draws_cards == draws_cards and used.isdisjoint(each.left_out))


def kept_apart(function: Function) -> Function:
    """Marks a step that is called, where every other is inlined: it is long, and used in several places."""
    function.is_kept_apart = True  # type: ignore[attr-defined]
    return function
