"""The API's results, with what it keeps beside them, rows for pandas and a drawing for a notebook."""

from typing import Literal

from upperhand.inprocess.drawing import Row, flat, page, table
from upperhand.rules import names
from upperhand.schemas.jobs.adventure_runs import AdventureResult
from upperhand.schemas.jobs.balances import BalanceResult
from upperhand.schemas.jobs.batches import Axis, BatchKind, BatchResult, Matchup
from upperhand.schemas.jobs.coachings import CoachingResult, Rate
from upperhand.schemas.jobs.proposals import ProposalResult
from upperhand.schemas.jobs.simulations import SimulationResult
from upperhand.schemas.jobs.weighings import WeighingResult


def _chosen(of: str, **tables: list[Row]) -> list[Row]:
    return tables[names.choose(of, tables, "a table of this result", "of")]


class Simulated(SimulationResult, kw_only=True):
    seed: int
    trials: int
    warnings: list[str]
    choices: list[str] = []

    def rows(self, of: Literal["sides", "contestants", "moves", "rounds"] = "sides") -> list[Row]:
        """For `pandas.DataFrame(result.rows())`."""
        return _chosen(
            of,
            sides=[flat(each) for each in self.sides],
            contestants=[flat(each) for each in self.contestants],
            moves=[
                {"contestant": each.label or each.name, **flat(move)}
                for each in self.contestants
                for move in each.moves or ()
            ],
            rounds=[
                {"rounds": int(rounds), "trials": trials, "share": trials / self.trials}
                for rounds, trials in self.rounds.histogram.items()
            ],
        )

    def _repr_html_(self) -> str:
        everyone = [flat(each) | {"name": each.label or each.name} for each in self.contestants]
        return page(
            f"{self.verdict.text} ({self.trials:,} trials, seed {self.seed})",
            self.warnings,
            table(self.rows(), "name", "win_rate", "low", "high", "any_down_rate", bar="win_rate"),
            table(everyone, "name", "side", "down_rate", "damage_dealt", "damage_taken", bar="down_rate"),
            table(self.rows("rounds"), "rounds", "share", bar="share"),
            choices=self.choices,
        )


class SimulatedAdventure(AdventureResult, kw_only=True):
    seed: int
    trials: int
    warnings: list[str]
    choices: list[str] = []

    def rows(self, of: Literal["scenes", "heroes"] = "scenes") -> list[Row]:
        return _chosen(
            of,
            scenes=[
                {key: value for key, value in flat(each).items() if not key.startswith("fight")}
                for each in self.scenes
            ],
            heroes=[flat(each) for each in self.heroes],
        )

    def _repr_html_(self) -> str:
        return page(
            f"{self.verdict.text} ({self.trials:,} trials, seed {self.seed})",
            self.warnings,
            table(
                self.rows(), "name", "reached_rate", "win_rate", "defeat_rate", "drain", bar="reached_rate"
            ),
            table(self.rows("heroes"), "label", "standing_rate", "left_mean", bar="standing_rate"),
            choices=self.choices,
        )


class Batched(BatchResult, kw_only=True):
    """A match-up's `row` and `column` are places on the two `axes`."""

    kind: BatchKind
    axes: tuple[Axis, Axis]
    matchups: list[Matchup]
    seed: int
    warnings: list[str]
    choices: list[str] = []

    def rows(self, of: Literal["matchups", "ranking"] = "matchups") -> list[Row]:
        """A match-up's figures are its first side's, and its `row` and `column` are labels."""
        down, across = self.axes
        return _chosen(
            of,
            matchups=[
                {
                    "matchup": each.index,
                    "row": down.labels[each.row],
                    "column": across.labels[each.column],
                    **flat(each.sides[0]),
                    **{name: getattr(each, name) for name in ("draws", "mean_rounds", "trials", "seed")},
                    "difficulty": each.verdict.difficulty,
                    "grade": each.verdict.grade,
                }
                for each in self.matchups
            ],
            ranking=[flat(each) for each in self.ranking],
        )

    def _repr_html_(self) -> str:
        ranking = table(self.rows("ranking"), "rank", "name", "win_rate", bar="win_rate")
        drawn = ranking or table(self.rows(), "row", "column", "win_rate", "grade", bar="win_rate")
        return page(self.text, self.warnings, drawn, choices=self.choices)


class Balanced(BalanceResult, kw_only=True):
    seed: int
    warnings: list[str]
    choices: list[str] = []

    def rows(self) -> list[Row]:
        """For each value, the confirmed estimate where there is one, else the search's."""
        confirmed = {point.value: point for point in (self.confirmed, *self.neighbours)}
        return [
            flat(confirmed.get(each.value, each))
            | {"confirmed": each.value in confirmed, "chosen": each.value == self.value}
            for each in self.curve
        ]

    def _repr_html_(self) -> str:
        drawn = table(self.rows(), "value", "win_rate", "low", "high", "trials", "chosen", bar="win_rate")
        return page(self.text, self.warnings, drawn, choices=self.choices)


class Proposed(ProposalResult, kw_only=True):
    seed: int
    warnings: list[str]
    choices: list[str] = []

    def rows(self) -> list[Row]:
        return [
            {
                name: getattr(each, name)
                for name in ("name", "shape", "reached", "win_rate", "minutes", "text")
            }
            | {name: getattr(each.verdict, name) for name in ("grade", "any_fell_rate", "any_died_rate")}
            for each in self.encounters
        ]

    def _repr_html_(self) -> str:
        drawn = table(self.rows(), "name", "grade", "win_rate", "any_fell_rate", "text", bar="win_rate")
        return page(self.text, self.warnings, drawn, choices=self.choices)


class Weighed(WeighingResult, kw_only=True):
    seed: int
    warnings: list[str]
    choices: list[str] = []

    def rows(self) -> list[Row]:
        return [flat(each) for each in self.weights]

    def _repr_html_(self) -> str:
        drawn = table(self.rows(), "contestant", "label", "win_rate", "change", "noise", bar="win_rate")
        return page(self.text, self.warnings, drawn, choices=self.choices)


class Coached(CoachingResult, kw_only=True):
    seed: int
    warnings: list[str]
    choices: list[str] = []

    def rows(self, of: Literal["changes", "rates"] = "changes") -> list[Row]:
        plays: dict[str, Rate] = {each.play: each for each in self.range or ()}
        plays = plays or {"before": self.before, "after": self.after}
        return _chosen(
            of,
            changes=[{"contestants": ", ".join(each.contestants), **flat(each)} for each in self.changes],
            rates=[
                {"play": play, "win_rate": each.win_rate, "low": each.interval[0], "high": each.interval[1]}
                | {"any_down_rate": each.any_down_rate}
                for play, each in plays.items()
            ],
        )

    def _repr_html_(self) -> str:
        return page(
            self.text,
            self.warnings,
            table(self.rows("rates"), "play", "win_rate", "low", "high", "any_down_rate", bar="win_rate"),
            table(self.rows(), "contestants", "text", "worth"),
            choices=self.choices,
        )
