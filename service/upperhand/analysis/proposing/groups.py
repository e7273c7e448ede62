"""The groups that a roster can field, each with a shape and a rough power. Play corrects the power."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import log, sqrt
from random import Random
from typing import NamedTuple

from upperhand.analysis.proposing.haunts import companies, species_of
from upperhand.schemas.jobs.proposals import Shape
from upperhand.schemas.jobs.tally import Tally
from upperhand.schemas.setup.setups import Contestant

# Rows of the roster and how many of each, the strongest first.
Group = tuple[tuple[int, int], ...]

PROBE_COPIES = 2
COUNTS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 30, 40)
HORDE = 6
MOST_OF_A_SIZE = {"large": 8, "huge": 4, "gargantuan": 2}
# Of dragons, and of those who cast from slots.
MOST_OF_THE_RARE = 3
COMPANIONS = 3
# A species that brings less of a group's strength is only clutter.
LEAST_SHARE = 0.06
# The power of a group's chief, as a share of the whole.
CHIEF_SHARES: dict[Shape, tuple[float, float]] = {
    "leader": (0.4, 0.8),
    "horde": (0.11, 0.22),
    "band": (0.25, 0.5),
    "pack": (0.3, 0.6),
}


class Ladder(NamedTuple):
    """Like groups of one shape, with their powers. `company` is whom they are drawn from."""

    shape: Shape
    company: tuple[int, ...]
    rungs: dict[Group, float]


def power_from(probe: Tally, party_health: int, health: int) -> float:
    """Of one foe, from a few fights of its copies with the party, whose own power is about 1.

    Its square is the share of the party that the foe takes down before it falls.
    """

    def lost(seats: slice, whole: int) -> float:
        out = probe.out[seats]
        return max(sum(out) / len(out), sum(probe.taken[seats]) / max(1, whole)) / probe.trials

    party = lost(slice(-PROBE_COPIES), party_health)
    foes = min(1.0, lost(slice(-PROBE_COPIES, None), PROBE_COPIES * health))
    toll = max(party, 1e-4) / max(1 - (1 - foes) ** 2, 1e-3)
    return sqrt(toll / sum(range(PROBE_COPIES + 1)))


@dataclass
class Muster:
    """`powers` go by row of the `roster`."""

    roster: Sequence[Contestant]
    powers: Sequence[float]
    max_foes: int
    rng: Random

    def __post_init__(self) -> None:
        self.companies = [tuple(each) for each in companies(self.roster)]

    def power(self, group: Group) -> float:
        """Foes fall one by one, and the rest fight on meanwhile."""
        total = sum(self.powers[row] * count for row, count in group)
        return sqrt((total**2 + sum(self.powers[row] ** 2 * count for row, count in group)) / 2)

    def plain_group(self, wanted: float) -> Group:
        """A few of one species, near this power."""
        groups = (((row, count),) for row in range(len(self.roster)) for count in self._counts(row))
        return min(groups, key=lambda each: abs(log(self.power(each) / wanted)) + abs(each[0][1] - 4) / 30)

    def ladders(
        self, shape: Shape, wanted: float, required: int | None = None, within: tuple[int, ...] | None = None
    ) -> Iterator[Ladder]:
        """The likeliest to have a group of the `wanted` power come first, and those from other companies."""
        usable = [each for each in ([within] if within else self.companies) if required in (None, *each)]
        if shape == "boss":
            rows = sorted({row for each in usable for row in each if required in (None, row)})
            rows.sort(key=lambda row: abs(log(self.powers[row] / wanted)))
            hands = max(1, min(6, len(rows) // 4))
            for hand in range(hands):
                home = next(each for each in usable if rows[hand] in each)
                yield Ladder(shape, home, {((row, 1),): self.powers[row] for row in rows[hand::hands]})
            return
        low, high = (share * wanted for share in CHIEF_SHARES[shape])
        chiefs = [(company, row) for company in usable for row in company]
        self.rng.shuffle(chiefs)
        met: Counter[tuple[int, ...]] = Counter()
        ranked: list[tuple[float, int, tuple[int, ...], int]] = []
        for company, row in chiefs:
            off = max(0.0, log(low / self.powers[row]), log(self.powers[row] / high))
            ranked.append((off + 0.05 * met[company], len(ranked), company, row))
            met[company] += not off
        for _, _, company, row in sorted(ranked):
            if rungs := {each: self.power(each) for each in self._groups(shape, company, row, required)}:
                yield Ladder(shape, company, rungs)

    def _counts(self, row: int) -> list[int]:
        sheet = self.roster[row]
        is_rare = sheet.slots or sheet.type == "dragon"
        most = MOST_OF_THE_RARE if is_rare else MOST_OF_A_SIZE.get(sheet.size or "", self.max_foes)
        return [each for each in COUNTS if each <= min(self.max_foes, 1 if sheet.legendary_actions else most)]

    def _groups(
        self, shape: Shape, company: tuple[int, ...], chief: int, required: int | None
    ) -> Iterator[Group]:
        fixed = [chief] if required is None or required == chief else [chief, required]
        least, most = {"leader": (0.12, 0.5), "horde": (0.3, 1.5), "band": (0.15, 1.0), "pack": (1, 0)}[shape]
        cast = {species_of(self.roster[row]): row for row in fixed}
        for row in self.rng.sample(company, len(company)):
            if len(cast) <= COMPANIONS and least <= self.powers[row] / self.powers[chief] <= most:
                cast.setdefault(species_of(self.roster[row]), row)
        others = [row for row in cast.values() if row not in fixed]
        for extra in (each for size in range(4 - len(fixed)) for each in combinations(others, size)):
            rows = sorted((*fixed, *extra), key=lambda row: -self.powers[row])
            options = [[1] if shape == "leader" and row == rows[0] else self._counts(row) for row in rows]
            for counts in product(*options):
                if sum(counts) <= self.max_foes:
                    group = tuple(zip(rows, counts, strict=True))
                    if self._shape(group, required) == shape:
                        yield group

    def _shape(self, group: Group, required: int | None) -> Shape | None:
        """None if it is cluttered."""
        heads, (chief, chiefs) = sum(count for _, count in group), group[0]
        if len(group) == 1:
            return "boss" if heads == 1 else "horde" if heads >= HORDE else "pack"
        shares = [self.powers[row] * count for row, count in group if row != required]
        if min(shares) < LEAST_SHARE * sum(shares):
            return None
        if chiefs == 1 and heads > 2 and self.powers[chief] >= 2 * self.powers[group[1][0]]:
            return "leader"
        if max(count for _, count in group) >= HORDE:
            return "horde" if len(group) == 2 else None
        return "band"
