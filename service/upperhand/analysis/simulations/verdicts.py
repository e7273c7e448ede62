"""A tally in a game master's words, seen from one side."""

from upperhand.analysis.counting.tallies import rounds_percentile, wins_by_side
from upperhand.rules.setup.warnings import round_limit_warnings
from upperhand.schemas.setups import ResolvedSetup, ResolvedSide
from upperhand.schemas.simulations import Difficulty, Verdict
from upperhand.schemas.tally import Tally

# The least share of the decided trials that earns each grade, easiest first.
GRADES: tuple[tuple[float, Difficulty], ...] = (
    (0.99, "trivial"),
    (0.9, "easy"),
    (0.7, "medium"),
    (0.4, "hard"),
    (0.05, "deadly"),
    (0.0, "hopeless"),
)


def verdict_of(setup: ResolvedSetup, tally: Tally, side: int = 0) -> Verdict:
    judged, wins = setup.sides[side], wins_by_side(tally)
    someone, everyone = tally.any_out[side], tally.all_out[side]
    difficulty = difficulty_of(wins[side], sum(wins), tally.trials)
    usual = [rounds_percentile(tally.endings, percent) for percent in (10, 90)]
    warning = " ".join(round_limit_warnings(tally.round_limit, tally.trials)) or None
    sentences = [
        _chances(judged.name, difficulty, wins[side], tally.trials - sum(wins), tally.trials),
        _casualties(judged, someone, everyone, tally.trials) if setup.stakes == "damage" or someone else None,
        _length(usual[0], rounds_percentile(tally.endings, 50), usual[1]),
    ]
    return Verdict(
        side=judged.name,
        difficulty=difficulty,
        any_out_rate=someone / tally.trials,
        all_out_rate=everyone / tally.trials,
        usual_rounds=usual,
        text=" ".join(filter(None, sentences)),
        warning=warning,
    )


def difficulty_of(wins: int, decided: int, trials: int) -> Difficulty:
    """Grade a side by its share of the `decided` trials: those that somebody won."""
    if 2 * decided < trials:
        return "stalemate"
    return next(grade for least, grade in GRADES if wins / decided >= least)


def _share(count: int, trials: int) -> str:
    """A percentage that never rounds a possibility to nothing or to a certainty."""
    percent = 100 * count / trials
    if 0 < percent < 1:
        return "under 1 %"
    if 99 < percent < 100:
        return "over 99 %"
    return f"{percent:.0f} %"


def _chances(name: str, difficulty: Difficulty, wins: int, draws: int, trials: int) -> str:
    drawn = f", and {_share(draws, trials)} are drawn" if 100 * draws >= trials else ""
    return f"{difficulty.capitalize()} for {name}: they win {_share(wins, trials)} of trials{drawn}."


def _casualties(side: ResolvedSide, someone: int, everyone: int, trials: int) -> str:
    if not someone:
        return "Nobody on that side went down in any trial."
    if len(side.contestants) == 1:
        return f"{side.contestants[0].name} goes down in {_share(someone, trials)}."
    return (
        f"At least one of them goes down in {_share(someone, trials)}, "
        f"and all of them in {_share(everyone, trials)}."
    )


def _length(short: int, median: int, long: int) -> str:
    rounds = f"{median} round{'' if median == 1 else 's'}"
    if short == long:
        return f"Expect {rounds}."
    return f"Expect about {rounds}; most take {short} to {long}."
