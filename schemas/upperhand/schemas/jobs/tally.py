"""Counts over a run of trials. All are integers, so runs merge exactly, in any order."""

from msgspec import Struct


class Ending(Struct, frozen=True, array_like=True):
    """How many trials one side won (-1: nobody) in so many rounds, and the first that did."""

    winner: int
    rounds: int
    count: int
    first_trial: int


class MoveTally(Struct, frozen=True, kw_only=True):
    """One of a contestant's moves. With no `name`, it is the improvised attack or the plain action.

    An attack is attempted once for each exchange that it is rolled in, a clash too, and hits if it wins.
    An aid is attempted once for each use, and hits if it works. `damage` and `healing` are points that were
    really lost or regained.
    """

    name: str | None
    is_aid: bool
    uses: int
    attempts: int
    hits: int
    damage: int
    healing: int


class ContestantTally(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`down`, `fled` and `absent` count trials that ended so; `fell`, those with any time spent down.

    `left` counts trials by what was left of the vital. `moves` has the sheet's attacks, then its aids, then
    the move with no name. In `d20` a hero may have `died`, and `spent` sums what is gone from each pool.
    """

    down: int
    fled: int
    absent: int
    fell: int
    left: dict[int, int]
    foes_downed: int
    advantage: int
    moves: list[MoveTally]
    died: int = 0
    spent: dict[str, int] = {}


class Details(Struct, frozen=True, kw_only=True):
    """`contestants` goes by seat, the rest by side. Whoever never arrived is no part of `all_down`."""

    contestants: list[ContestantTally]
    any_down: list[int]
    all_down: list[int]
    any_fell: list[int]


class Tally(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`any_out`, `all_out` and in `d20` `any_died` go by side;

    `out`, `dealt`, `taken` and `fatigue` by seat."""

    trials: int
    exchanges: int
    round_limit: int
    endings: list[Ending]
    any_out: list[int]
    all_out: list[int]
    out: list[int]
    dealt: list[int]
    taken: list[int]
    fatigue: list[int]
    details: Details | None = None
    any_died: list[int] = []


class HeroTally(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One of the party as they enter a scene, over the trials that reach it.

    `left` counts trials by what is left of the adventure's vital, `down` those in which they enter down, and
    `uses` sums the daily uses that are left, by move or power. In `d20` they may enter `dead`.
    """

    left: dict[int, int]
    down: int
    uses: dict[str, int]
    dead: int = 0


class Toll(Struct, frozen=True, kw_only=True):
    """In `d20`: the trials in which one of the party `died`, and the sums of what the party spent."""

    died: int
    slots: int
    hit_dice: int


class SceneTally(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Of the trials that `reached` a scene: how many `won` it, and how many ended there, either way.

    A rest counts as won. `fight` is None for a rest, and while no trial has played the scene; its side 0 and
    its first seats are the party. A trial that arrives with nobody able to stand is in `reached` and in
    `defeats`, and not in `fight`.
    """

    reached: int
    won: int
    victories: int
    defeats: int
    heroes: list[HeroTally]
    fight: Tally | None
    toll: Toll | None = None


class AdventureTally(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """`scenes` is in the adventure's order. `heroes` is the party as the adventure leaves it.

    In `endings` the winner is 0 for a victory and 1 for a defeat, and the rounds are those of all scenes.
    `any_down` and `all_down` are said of the heroes at the end, and `any_fell` of any time in the day.
    """

    trials: int
    victories: int
    endings: list[Ending]
    any_down: int
    all_down: int
    any_fell: int
    scenes: list[SceneTally]
    heroes: list[HeroTally]
    toll: Toll | None = None
