"""The builds of the kernel: one source, compiled with some fields taken to be constants.

A build is chosen by what the packed records hold, so a rule that nobody uses costs no time, in play or in
compiling. `compiling` reads such a field as its constant, and drops what is written to it.
"""

from collections.abc import Callable, Set
from typing import NamedTuple, TypeVar

from upperhand.kernel.records import names

Function = TypeVar("Function", bound=Callable[..., object])

# A field may stand here only if play never makes it other than 0 while all of these start at 0.
_OPTIONS = names(
    "for_advantage only_winner_acts is_simultaneous is_opposed has_free_order may_push is_capped",
    "is_mid_round is_resumed is_over known hindrance owes backfire kind against harms uses is_conditional",
    "effort_before effort_after power_uses more_handfuls first_attribute adds_margin",
)
# By reach, the fields that are always 0.
_UNUSED = {"plain": _OPTIONS, "full": []}


class Build(NamedTuple):
    draws_cards: bool
    reach: str

    @property
    def name(self) -> str:
        return f"{'cards' if self.draws_cards else 'dice'}_{self.reach}"

    @property
    def constants(self) -> dict[str, int]:
        return dict.fromkeys(_UNUSED[self.reach], 0) | {"draws_cards": int(self.draws_cards)}


def build_for(used: Set[str]) -> Build:
    """The least build that can play records in which only the `used` fields are other than 0."""
    draws_cards = "draws_cards" in used
    # Cards are seldom played without options, so a plain build of theirs would not repay its compiling.
    reaches = (reach for reach in _UNUSED if not (draws_cards and reach == "plain"))
    return Build(draws_cards, next(reach for reach in reaches if used.isdisjoint(_UNUSED[reach])))


def kept_apart(function: Function) -> Function:
    """Marks a step that is called, where every other is inlined: it is long, and used in several places."""
    function.is_kept_apart = True  # type: ignore[attr-defined]
    return function
