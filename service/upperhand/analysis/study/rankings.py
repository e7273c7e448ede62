"""From the tallies of a batch's match-ups to its ranking and its verdict."""

from collections.abc import Sequence
from itertools import takewhile
from math import sqrt
from statistics import NormalDist, fmean, linear_regression
from typing import NamedTuple

from upperhand.analysis.counting.intervals import Z_95
from upperhand.analysis.counting.tallies import as_tally, wins_by_side
from upperhand.analysis.study.dice_changes import change_of_dice
from upperhand.analysis.study.grids import Grid, PartyGrid, RoundRobin, SampledRoundRobin, SweepGrid
from upperhand.analysis.study.knobs import casts_of
from upperhand.analysis.study.plan import percent
from upperhand.analysis.study.subjects import SubjectTally, subject_of
from upperhand.rules import names
from upperhand.rules.setup.warnings import round_limit_warnings
from upperhand.schemas.jobs.batches import BatchResult, Standing
from upperhand.schemas.jobs.tally import Tally

# The chance that any gap at all among equal rows is called real.
FALSE_ALARMS = 0.01


class Meeting(NamedTuple):
    """A match-up as one row saw it: its own win rate and the other side's."""

    column: int
    own: float
    other: float
    trials: int = 1

    @property
    def variance(self) -> float:
        """Of `own`. A win and a loss are added, so that a clean sweep of few trials is not taken as sure."""
        rate = (self.own * self.trials + 1) / (self.trials + 2)
        return rate * (1 - rate) / self.trials


class Form(NamedTuple):
    """A row's mean win rate over its meetings, by column, and the standard error of that."""

    row: int
    meetings: dict[int, Meeting]
    mean: float
    error: float


def batch_result(grid: Grid, tallies: Sequence[SubjectTally | None]) -> BatchResult:
    """At least one match-up has a tally. The others are left out."""
    played = {index: as_tally(tally) for index, tally in enumerate(tallies) if tally}
    meetings = {index: _meeting(grid, index, tally) for index, tally in played.items()}
    warning = _round_limit_warning(list(played.values()))
    forms = [] if isinstance(grid, SweepGrid) else _forms(grid, meetings)
    ranking = [] if isinstance(grid, SweepGrid) else [_standing(grid, forms, at) for at in range(len(forms))]
    if len(played) < grid.size:
        text = f"With {len(played):,} of {grid.size:,} match-ups played, there is no verdict on the whole."
    elif isinstance(grid, SweepGrid):
        text = _sweep_text(grid, meetings)
    elif isinstance(grid, PartyGrid):
        text = _party_text(grid, ranking)
    else:
        text = _round_robin_text(grid, forms, ranking)
    return BatchResult(ranking=ranking, text=text, warning=warning)


def _meeting(grid: Grid, index: int, tally: Tally) -> Meeting:
    first, second, *_ = wins_by_side(tally)
    return Meeting(grid.place(index)[1], first / tally.trials, second / tally.trials, tally.trials)


def _forms(grid: RoundRobin | PartyGrid, meetings: dict[int, Meeting]) -> list[Form]:
    """The strongest first."""
    by_row: dict[int, dict[int, Meeting]] = {}
    for index, meeting in meetings.items():
        row, column = grid.place(index)
        turned = meeting._replace(own=meeting.other, other=meeting.own)
        if isinstance(grid, RoundRobin):
            by_row.setdefault(row, {})[column] = meeting
            by_row.setdefault(column, {})[row] = turned._replace(column=row)
        else:
            by_row.setdefault(row, {})[column] = turned

    def form(row: int, met: dict[int, Meeting]) -> Form:
        variances = [meeting.variance for meeting in met.values()]
        # A party's match-ups share their dice, so at worst their errors add up in full.
        spread = sqrt(sum(variances)) if isinstance(grid, RoundRobin) else sum(map(sqrt, variances))
        return Form(row, met, fmean(meeting.own for meeting in met.values()), spread / len(met))

    forms = {row: form(row, met) for row, met in by_row.items()}
    if isinstance(grid, SampledRoundRobin):
        total = sum(each.mean for each in forms.values())
        forms = {row: _against_all(each, forms, total) for row, each in forms.items()}
    return sorted(forms.values(), key=lambda form: (-form.mean, form.row))


def _against_all(form: Form, forms: dict[int, Form], total: float) -> Form:
    """From the rows that it met to all the others, along the line of its win rate against their strength.

    `total` is the sum of all the means.
    """
    strengths = [forms[column].mean for column in form.meetings]
    rates, met, others = [each.own for each in form.meetings.values()], len(strengths), len(forms) - 1
    if met < 3 or len(set(strengths)) < 2:
        return form
    slope, start = linear_regression(strengths, rates)
    squares = sum((rate - start - slope * each) ** 2 for each, rate in zip(strengths, rates, strict=True))
    of_the_draw = squares / (met - 2) / met * (1 - met / others)
    mean = start + slope * (total - form.mean) / others
    return form._replace(mean=min(1.0, max(0.0, mean)), error=sqrt(form.error**2 + of_the_draw))


def _standard_errors(compared: int) -> float:
    """How many make a gap real. Every pair counts, since the gaps looked at were picked for their size."""
    pairs = max(1, compared * (compared - 1) // 2)
    return NormalDist().inv_cdf(1 - FALSE_ALARMS / 2 / pairs)


def _is_noise(grid: Grid, one: Form, other: Form, rows: int) -> bool:
    variance = one.error**2 + other.error**2
    if isinstance(grid, RoundRobin) and (met := one.meetings.get(other.row)):
        # When they meet, one's luck is the other's ill luck.
        variance += 2 * met.own * met.other / met.trials / len(one.meetings) / len(other.meetings)
    return abs(one.mean - other.mean) <= _standard_errors(rows) * sqrt(variance)


def _standing(grid: RoundRobin | PartyGrid, forms: list[Form], place: int) -> Standing:
    form = forms[place]
    met, half = list(form.meetings.values()), Z_95 * form.error
    return Standing(
        rank=place + 1,
        row=form.row,
        name=grid.rows.labels[form.row],
        win_rate=form.mean,
        matchups=len(met),
        ahead=sum(meeting.own > meeting.other for meeting in met),
        party_beats=_party_beats(grid, met) if isinstance(grid, PartyGrid) else None,
        interval=[max(0.0, form.mean - half), min(1.0, form.mean + half)],
        noise=place + 1 < len(forms) and _is_noise(grid, form, forms[place + 1], len(forms)),
    )


def _party_beats(grid: PartyGrid, meetings: list[Meeting]) -> int:
    beaten = takewhile(lambda meeting: meeting.other > 0.5, meetings)
    return max((grid.counts[meeting.column] for meeting in beaten), default=0)


def _round_robin_text(grid: RoundRobin, forms: list[Form], ranking: list[Standing]) -> str:
    def level_with(form: Form) -> list[str]:
        return [grid.rows.labels[each.row] for each in forms if _is_noise(grid, form, each, len(forms))]

    best, worst = ranking[0], ranking[-1]
    top, bottom = level_with(forms[0]), level_with(forms[-1])
    if len(top) == len(forms):
        return (
            f"No row stands out: all win from {percent(worst.win_rate)} to {percent(best.win_rate)} of "
            "trials, and gaps so small are noise. More trials would show a real one."
        )
    first = (
        f"{best.name} is the strongest, winning {percent(best.win_rate)} of trials and the better in "
        f"{best.ahead} of {best.matchups} match-ups."
        if len(top) == 1
        else f"Level at the top, at up to {percent(best.win_rate)}: {names.listing(top)}."
    )
    last = (
        f"{worst.name} is the weakest, at {percent(worst.win_rate)}."
        if len(bottom) == 1
        else f"Level at the bottom, from {percent(worst.win_rate)}: {names.listing(bottom)}."
    )
    noise = " The gaps between rows that are level are noise." if len(top) + len(bottom) > 2 else ""
    if isinstance(grid, SampledRoundRobin):
        noise += f" Each row met {2 * grid.reach} of the other {len(grid.order) - 1:,}, drawn by lot."
    return f"{first} {last}{noise}"


def _party_text(grid: PartyGrid, ranking: list[Standing]) -> str:
    beaten = [
        f"{row.name} x{row.party_beats}{_untried(grid, row.party_beats)}"
        for row in ranking
        if row.party_beats
    ]
    unbeaten = [f"{row.name} x{grid.counts[0]}" for row in ranking if not row.party_beats]
    sentences = [f"The party usually beats up to: {names.listing(beaten)}."] if beaten else []
    if unbeaten:
        sentences.append(f"The party wins no more than half the time against: {names.listing(unbeaten)}.")
    return " ".join(sentences)


def _untried(grid: PartyGrid, beaten: int) -> str:
    """The party may beat more than it was shown to."""
    following = min((count for count in grid.counts if count > beaten), default=None)
    if following is None:
        return " (the most tried)"
    return f" (the next tried was x{following})" if following > beaten + 1 else ""


def _sweep_text(grid: SweepGrid, meetings: dict[int, Meeting]) -> str:
    def at(index: int) -> str:
        settings = zip(grid.knobs, grid.values, grid.place(index), strict=False)
        where = " and ".join(knob.at(values[position]) for knob, values, position in settings)
        return f"{percent(meetings[index].own)} with {where}"

    worst, best = (pick(meetings, key=lambda index: meetings[index].own) for pick in (min, max))
    subject = subject_of(grid)
    text = f"The win rate of {casts_of(subject)[0].name} runs from {at(worst)} to {at(best)}."
    for knob, values in zip(grid.knobs, grid.values, strict=True):
        text += "".join(change_of_dice(subject, knob, end) for end in sorted({min(values), max(values)}))
    low, high = meetings[worst], meetings[best]
    is_small = high.own - low.own <= _standard_errors(len(meetings)) * sqrt(low.variance + high.variance)
    return f"{text} A gap so small may be noise." if len(meetings) > 1 and is_small else text


def _round_limit_warning(tallies: list[Tally]) -> str | None:
    stalled = sum(bool(round_limit_warnings(tally.round_limit, tally.trials)) for tally in tallies)
    if not stalled:
        return None
    return (
        f"In {stalled:,} of {len(tallies):,} match-ups many trials reached the round limit and count as "
        "draws. Raise the limit, or check that the attacks can get past the armor."
    )
