"""The kernel's loop over the steps, and what it counts. All of this is compiled."""

from upperhand.kernel.compiled.draws import advance, word
from upperhand.kernel.compiler.links import reader_of
from upperhand.kernel.compiler.machine import move_bytes
from upperhand.kernel.layout import Byte, Cell
from upperhand.kernel.records import DOWN, REVIVED
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter, Spare, record
from upperhand.rules.d20.steps import statuses, tactics, turns
from upperhand.rules.d20.steps.field import set_status
from upperhand.rules.luck.chance import D20_PLACES_PER_SCENE


@record
class Count:
    """How the trials ended for one fighter. `left` sums the cells that are `watched`."""

    fighter: Fighter
    by_status: Spare[int]
    by_left: Spare[int]
    watched: list[int]
    left: Spare[int]
    revived: int = 0
    died: int = 0


@record
class SideCount:
    """`by_fates` is as in the other rulesets."""

    members: list[Count]
    by_fates: Spare[int]
    any_died: int = 0


@record
class Bearer:
    """One of an adventure's party.

    Their rows of its table are the hit points at `row`, then the maximum and death, and `rows` for `cells`.
    """

    fighter: Fighter
    row: int
    rows: list[int]
    cells: list[int]


@record
class Run:
    """One call of the kernel, which plays `count` trials from `first` on.

    Trials change `size` bytes from `start`, which are kept at `spare`. Unless `results` is 0, each trial is
    listed there, at `rounds` and, a byte for each seat, at `fates`. In an adventure, the trials are those
    listed at `numbers`, and each has a column of the table at `carried`.
    """

    seed_key: int = 0
    scene: int = 0
    first: int = 0
    count: int = 0
    start: int = 0
    spare: int = 0
    size: int = 0
    results: int = 0
    rounds: int = 0
    fates: int = 0
    numbers: int = 0
    carried: int = 0
    limited: int = 0
    party: list[Bearer]
    fight: Fight
    sides: list[SideCount]
    endings: Spare[int]
    first_trials: Spare[int]


_run_at = reader_of(Run)


def play_trials(address: int) -> None:
    run = _run_at(address)
    fight = run.fight
    move_bytes(run.spare, run.start, run.size)
    for index in range(run.count):
        move_bytes(run.start, run.spare, run.size)
        trial = Cell.at(run.numbers, index).value if run.numbers else run.first + index
        for bearer in run.party:
            _carry_in(run, bearer, index)
        fight.key = advance(word(run.seed_key, trial), run.scene * D20_PLACES_PER_SCENE)
        while fight.stage != w.OVER:
            if turns.needs_choice(fight):
                tactics.choose(fight)
            turns.play_beat(fight)
        _count_trial(run, fight, index, trial)
        for bearer in run.party:
            _carry_out(run, bearer, index)


def _carry_in(run: Run, bearer: Bearer, index: int) -> None:
    """They were packed whole."""
    hero, first = bearer.fighter, bearer.row * run.count + index
    hero.hp, hero.most = Cell.at(run.carried, first).value, Cell.at(run.carried, first + run.count).value
    hero.is_dead = Cell.at(run.carried, first + 2 * run.count).value != 0
    for place in range(len(bearer.cells)):
        hero.left[bearer.cells[place]] = Cell.at(run.carried, bearer.rows[place] * run.count + index).value
    if hero.hp == 0:
        set_status(run.fight, hero, w.DOWN)
        if run.fight.has_statuses:
            statuses.end_all(run.fight, hero)


def _carry_out(run: Run, bearer: Bearer, index: int) -> None:
    hero, first = bearer.fighter, bearer.row * run.count + index
    Cell.at(run.carried, first).value, Cell.at(run.carried, first + run.count).value = hero.hp, hero.most
    Cell.at(run.carried, first + 2 * run.count).value = int(hero.is_dead)
    for place in range(len(bearer.cells)):
        Cell.at(run.carried, bearer.rows[place] * run.count + index).value = hero.left[bearer.cells[place]]


def _count_trial(run: Run, fight: Fight, index: int, trial: int) -> None:
    winner = max(fight.result, w.DRAW)
    ending = winner * (fight.max_rounds + 1) + fight.round
    run.limited += fight.result == w.OUT_OF_ROUNDS
    if run.endings[ending] == 0:
        run.first_trials[ending] = trial
    run.endings[ending] += 1
    for side in run.sides:
        fates, any_died = 0, False
        for count in side.members:
            fate = _count_fighter(count, count.fighter)
            fates, any_died = fates | fate, any_died | count.fighter.is_dead
            if run.results:
                Byte.at(run.fates, index * len(fight.fighters) + count.fighter.seat).value = fate
        side.by_fates[fates] += 1
        side.any_died += any_died
    if run.results:
        Cell.at(run.results, index).value, Cell.at(run.rounds, index).value = winner, fight.round


def _count_fighter(count: Count, fighter: Fighter) -> int:
    """Returns their fate. The other rulesets have one status more, after the first."""
    status = fighter.status + (fighter.status != w.STANDING)
    is_revived = fighter.has_fallen & (status != DOWN)
    count.by_status[status] += 1
    count.by_left[fighter.hp] += 1
    count.revived += is_revived
    count.died += fighter.is_dead
    for cell in count.watched:
        count.left[cell] += fighter.left[cell]
    return 1 << status | is_revived << REVIVED
