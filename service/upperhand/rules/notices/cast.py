"""The contestants of a set-up as they were written, each beside the sheet that is played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from upperhand.rules.play.powers import power_on, rolled_as
from upperhand.rules.setup.mends import field_at
from upperhand.schemas.setup.reviews import Doubt, Edit, Mend, Notice, Path
from upperhand.schemas.setup.setups import Contestant, ResolvedContestant, ResolvedSetup, Setup
from upperhand.schemas.setup.sheets import Aid, Attack, Power


@dataclass(frozen=True)
class Member:
    """A contestant with all its copies. With no `path`, nobody wrote it into this set-up."""

    setup: ResolvedSetup
    side: int
    path: Path | None
    written: Contestant
    sheet: ResolvedContestant
    # Every name that is a power in this contest.
    powers: frozenset[str]

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def default_skill(self) -> str:
        return self.default_skills[0]

    @property
    def default_skills(self) -> list[str]:
        """One for each of the contest's skills."""
        return [
            rolled_as(self.setup.world, self.sheet, self.sheet.substitute or each)
            for each in self.setup.skills
        ]

    def moves(self) -> Iterator[tuple[Path, Attack | Aid]]:
        """Those that these stakes use, each with its place on the sheet."""
        for index, attack in enumerate(self.sheet.attacks):
            if (attack.ploy is None) == (self.setup.stakes == "damage"):
                yield ("attacks", index), attack
        for index, aid in enumerate(self.sheet.aids):
            yield ("aids", index), aid

    def skill_of(self, move: Attack | Aid) -> str | None:
        if move.skill:
            return rolled_as(self.setup.world, self.sheet, move.skill)
        return self.default_skill if isinstance(move, Attack) else None

    def power_of(self, move: Attack | Aid) -> Power | None:
        return power_on(self.sheet, self.skill_of(move))

    def runs_out(self, move: Attack | Aid) -> bool:
        power = self.power_of(move)
        return bool(move.spend and move.cost) or any(
            each and (each.uses is not None or each.tax) for each in (move, power)
        )

    def is_always_usable(self, move: Attack | Aid) -> bool:
        power = self.power_of(move)
        return not (
            self.runs_out(move)
            or move.recharge is not None
            or (power and power.windup)
            or self.lacks_power(move)
        )

    def lacks_power(self, move: Attack | Aid) -> bool:
        skill = self.skill_of(move)
        return skill in self.powers and skill not in self.sheet.powers

    def notice(self, code: Doubt, at: Path, text: str, mend: Mend | None = None) -> Notice:
        return Notice(code=code, field=field_at((*(self.path or ()), *at)), text=text, mend=mend)

    def mend(self, label: str, at: Path, value: object) -> Mend | None:
        """A stored character's own sheet is not the set-up's to change."""
        is_on_sheet = at[0] in ("attacks", "aids", "defense", "actions")
        if self.path is None or (self.written.character and is_on_sheet):
            return None
        return Mend(label, (Edit((*self.path, *at), value),))


def cast_of(written: Setup, setup: ResolvedSetup) -> list[Member]:
    """Where `written` only gave the terms, as in a batch, the resolved sheets stand for themselves."""
    powers = frozenset(setup.world.powers).union(
        *(each.powers for side in setup.sides for each in side.contestants)
    )
    counts = [sum(each.count for each in side.contestants) for side in written.sides]
    if counts != [len(side.contestants) for side in setup.sides]:
        return [
            Member(setup, at, None, sheet, sheet, powers)
            for at, side in enumerate(setup.sides)
            for sheet in {each.name: each for each in side.contestants}.values()
        ]
    return [
        Member(
            setup, at, ("sides", at, "contestants", index), each, setup.sides[at].contestants[seat], powers
        )
        for at, side in enumerate(written.sides)
        for index, (each, seat) in enumerate(
            zip(side.contestants, first_seats(side.contestants), strict=False)
        )
    ]


def first_seats(contestants: Sequence[Contestant]) -> Iterator[int]:
    """Where on its side the first copy of each sits."""
    return accumulate((each.count for each in contestants), initial=0)


def term_mend(label: str, term: str, value: object) -> Mend:
    return Mend(label, (Edit((term,), value),))
