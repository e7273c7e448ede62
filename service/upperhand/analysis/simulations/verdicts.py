"""A tally in a game master's words, seen from one side."""

from collections.abc import Iterable

from msgspec.structs import replace

from upperhand.analysis.counting.tallies import rounds_percentile, wins_by_side
from upperhand.analysis.simulations.aims import left_for_last, sheltered_back_rank
from upperhand.analysis.simulations.grades import grade_of, peril_of
from upperhand.rules import names
from upperhand.rules.setup.warnings import round_limit_warnings
from upperhand.schemas.jobs.simulations import Danger, Difficulty, Verdict
from upperhand.schemas.jobs.tally import Details, Tally
from upperhand.schemas.setup.setups import ResolvedSetup, ResolvedSide
from upperhand.schemas.setup.terms import Stakes

AS_WRITTEN = "with the tactics as written"

# For the deprecated `difficulty`: the least share of the decided trials that earns each word.
DIFFICULTIES: tuple[tuple[float, Difficulty], ...] = (
    (0.99, "trivial"),
    (0.9, "easy"),
    (0.7, "medium"),
    (0.4, "hard"),
    (0.05, "deadly"),
    (0.0, "hopeless"),
)
# For the deprecated `danger`: the least share of trials in which nobody falls.
DANGERS: tuple[tuple[float, Danger], ...] = (
    (0.99, "safe"),
    (0.9, "slight"),
    (0.7, "risky"),
    (0.4, "dangerous"),
    (0.0, "deadly"),
)
# The least share of the wins that a side splits with its best rival.
CONTEST_HEADLINES = (
    (0.95, "A near certainty"),
    (0.75, "Strong odds"),
    (0.55, "An edge"),
    (0.45, "An even contest"),
    (0.25, "An uphill contest"),
    (0.0, "A long shot"),
)


def verdict_of(setup: ResolvedSetup, tally: Tally, side: int = 0, tactics: str = AS_WRITTEN) -> Verdict:
    """`tactics` is the clause that says how the side played."""
    verdict = side_verdict(setup.sides[side], tally, side, tactics, setup.stakes)
    aim = left_for_last(setup, side) if tally.details and tactics == AS_WRITTEN else None
    text = " ".join(filter(None, (verdict.text, aim, sheltered_back_rank(setup, tally, side))))
    return with_unplayed(replace(verdict, text=text), [(setup, tally)])


def with_unplayed(verdict: Verdict, fights: Iterable[tuple[ResolvedSetup, Tally]]) -> Verdict:
    """Names what is left out of the sheets of those who took part in some trial of these fights."""
    unplayed: dict[str, list[str]] = {}
    for setup, tally in fights:
        longest = max(ending.rounds for ending in tally.endings)
        for sheet in (each for side in setup.sides for each in side.contestants if each.unplayed):
            if (sheet.arrives or 0) <= longest and (sheet.hp or (sheet.hero and not sheet.dead)):
                unplayed[sheet.name] = list(dict.fromkeys((*unplayed.get(sheet.name, ()), *sheet.unplayed)))
    if not unplayed:
        return verdict
    listed = names.listing(f"{name} ({names.listing(left_out)})" for name, left_out in unplayed.items())
    return replace(verdict, unplayed=unplayed, text=f"{verdict.text} Not played: {listed}.")


def any_died_rate(judged: ResolvedSide, tally: Tally, side: int) -> float | None:
    """None for a side with no hero, since only heroes are told from the dead when they are down."""
    has_heroes = any(each.hero for each in judged.contestants)
    return tally.any_died[side] / tally.trials if has_heroes and tally.any_died else None


def side_verdict(judged: ResolvedSide, tally: Tally, side: int, tactics: str, stakes: Stakes) -> Verdict:
    is_fight = stakes == "damage"
    wins, trials = wins_by_side(tally), tally.trials
    verdict = Verdict(
        side=judged.name,
        difficulty=difficulty_of(wins[side], sum(wins), trials),
        any_out_rate=tally.any_out[side] / trials,
        all_out_rate=tally.all_out[side] / trials,
        usual_rounds=[rounds_percentile(tally.endings, percent) for percent in (10, 90)],
        text="",
        warning=" ".join(round_limit_warnings(tally.round_limit, trials)) or None,
        any_died_rate=any_died_rate(judged, tally, side),
    )
    if tally.details is None:
        return replace(verdict, text=_undetailed_text(judged, tally, side, verdict, stakes))
    details = tally.details
    fell, danger = details.any_fell[side], danger_of(details.any_fell[side], trials)
    chances = f"{_chances(judged, tally, side)}, {tactics}."
    casualties = _casualties(judged, fell, details.all_down[side], trials, stakes)
    grade = grade_of(tally, side)
    # Going broke is only how a game for chips is lost.
    is_harmed = stakes != "chips" and 100 * fell > trials
    if grade == "deadly" and not is_harmed:
        grade = "hard"
    is_graded = is_fight or is_harmed or grade == "stalemate"
    headline = grade.capitalize() if is_graded else _contest_headline(wins, side)
    lead = [f"{headline} for {judged.name}: {chances}"]
    if is_fight or fell:
        lead.append(f"{casualties}." if fell and _is_alone(judged) else _sentence(f"{casualties}."))
    return replace(
        verdict,
        grade=grade,
        peril=peril_of(tally, side)[0],
        danger=danger,
        headline=headline,
        any_down_rate=details.any_down[side] / trials,
        all_down_rate=details.all_down[side] / trials,
        any_fell_rate=fell / trials,
        text=" ".join(
            [*lead, *_other_endings(tally, details, side), *_deaths(verdict), _length(tally, verdict)]
        ),
    )


def difficulty_of(wins: int, decided: int, trials: int) -> Difficulty:
    """By a side's share of the `decided` trials: those that somebody won."""
    if 2 * decided < trials:
        return "stalemate"
    return next(word for least, word in DIFFICULTIES if wins / decided >= least)


def danger_of(fell: int, trials: int) -> Danger:
    """By the trials in which someone on a side `fell`."""
    return next(word for least, word in DANGERS if (trials - fell) / trials >= least)


def share(count: float, trials: float = 1) -> str:
    """A percentage that never rounds a possibility to nothing or to a certainty."""
    percent = 100 * count / trials
    if 0 < percent < 1:
        return "under 1 %"
    if 99 < percent < 100:
        return "over 99 %"
    return f"{percent:.0f} %"


def _undetailed_text(judged: ResolvedSide, tally: Tally, side: int, verdict: Verdict, stakes: Stakes) -> str:
    """For a tally with no details, which cannot tell fleeing from falling."""
    sentences = [f"{verdict.difficulty.capitalize()} for {judged.name}: {_chances(judged, tally, side)}."]
    if (someone := tally.any_out[side]) or stakes == "damage":
        casualties = f"{_casualties(judged, someone, tally.all_out[side], tally.trials, stakes)}."
        sentences.append(casualties if someone and _is_alone(judged) else _sentence(casualties))
    return " ".join([*sentences, _length(tally, verdict)])


def _contest_headline(wins: list[int], side: int) -> str:
    rival = max(wins[:side] + wins[side + 1 :])
    return next(words for least, words in CONTEST_HEADLINES if wins[side] / (wins[side] + rival) >= least)


def _is_alone(side: ResolvedSide) -> bool:
    return len(side.contestants) == 1


def _sentence(clause: str) -> str:
    return clause[0].upper() + clause[1:]


def _chances(judged: ResolvedSide, tally: Tally, side: int) -> str:
    wins, trials = wins_by_side(tally), tally.trials
    draws = trials - sum(wins)
    drawn = f", and {share(draws, trials)} are drawn" if 100 * draws >= trials else ""
    return (
        f"they {judged.goal or 'win'} {'in ' * bool(judged.goal)}{share(wins[side], trials)} of trials{drawn}"
    )


def _casualties(side: ResolvedSide, someone: int, everyone: int, trials: int, stakes: Stakes) -> str:
    goes = "goes broke" if stakes == "chips" else "goes down"
    if not someone:
        return "nobody on that side went down in any trial"
    if _is_alone(side):
        return f"{side.contestants[0].name} {goes} in {share(someone, trials)}"
    return (
        f"at least one of them {goes} in {share(someone, trials)}, "
        f"and all of them in {share(everyone, trials)}"
    )


def _other_endings(tally: Tally, details: Details, side: int) -> list[str]:
    """Revival and flight, where either changes the picture by a point or more."""
    trials, down = tally.trials, details.any_down[side]
    sentences = []
    if 100 * (details.any_fell[side] - down) >= trials:
        sentences.append(f"After healing, someone is still down at the end in {share(down, trials)}.")
    if 100 * max(tally.any_out[side] - down, tally.all_out[side] - details.all_down[side]) >= trials:
        sentences.append(
            f"Counting those who flee, someone is out in {share(tally.any_out[side], trials)}, "
            f"and everyone in {share(tally.all_out[side], trials)}."
        )
    return sentences


def _deaths(verdict: Verdict) -> list[str]:
    if verdict.any_died_rate is None:
        return []
    return [f"A hero dies in {share(verdict.any_died_rate)}." if verdict.any_died_rate else "No hero died."]


def _length(tally: Tally, verdict: Verdict) -> str:
    (short, long), median = verdict.usual_rounds, rounds_percentile(tally.endings, 50)
    rounds = f"{median} round{'' if median == 1 else 's'}"
    if short == long:
        return f"Expect {rounds}."
    return f"Expect about {rounds}; most take {short} to {long}."
