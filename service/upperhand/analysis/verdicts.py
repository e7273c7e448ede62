"""A tally in a game master's words, seen from the first side."""

from upperhand.analysis.tallies import rounds_percentile, wins_by_side
from upperhand.rules.warnings import round_limit_warnings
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


def verdict_of(setup: ResolvedSetup, tally: Tally) -> Verdict:
    side, wins = setup.sides[0], wins_by_side(tally)
    difficulty = difficulty_of(wins[0], sum(wins), tally.trials)
    usual = [rounds_percentile(tally.endings, percent) for percent in (10, 90)]
    warning = " ".join(round_limit_warnings(tally.round_limit, tally.trials)) or None
    sentences = [
        _chances(side.name, difficulty, wins[0], tally.trials - sum(wins), tally.trials),
        _casualties(side, tally) if setup.stakes == "damage" or tally.any_out[0] else None,
        _length(usual[0], rounds_percentile(tally.endings, 50), usual[1]),
    ]
    return Verdict(
        side=side.name,
        difficulty=difficulty,
        any_out_rate=tally.any_out[0] / tally.trials,
        all_out_rate=tally.all_out[0] / tally.trials,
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


def _casualties(side: ResolvedSide, tally: Tally) -> str:
    someone, everyone = (_share(counts[0], tally.trials) for counts in (tally.any_out, tally.all_out))
    if not tally.any_out[0]:
        return "Nobody on that side went down in any trial."
    if len(side.contestants) == 1:
        return f"{side.contestants[0].name} goes down in {someone}."
    return f"At least one of them goes down in {someone}, and all of them in {everyone}."


def _length(short: int, median: int, long: int) -> str:
    rounds = f"{median} round{'' if median == 1 else 's'}"
    if short == long:
        return f"Expect {rounds}."
    return f"Expect about {rounds}; most take {short} to {long}."
