"""What a search aims at, as it is typed."""

from typing import get_args

import click

from upperhand.formats.reading.coercion import number_in
from upperhand.schemas.jobs.balances import Measure
from upperhand.schemas.jobs.simulations import Grade

MEASURES: dict[str, Measure] = {
    "win": "win_rate",
    "down": "any_fell_rate",
    "ends-down": "any_down_rate",
    "dies": "any_died_rate",
    "rounds": "rounds",
}


def target_in(text: str) -> float | str:
    grades, word = get_args(Grade), text.strip().lower()
    return word if word in grades else rate_in(text, "--target", f", or as a grade: {', '.join(grades)}")


def rate_in(text: str, option: str, other_ways: str = "") -> float:
    number = number_in(text.strip().removesuffix("%"))
    rate = number if number is None or "%" not in text else number / 100
    if rate is None or not 0 <= rate <= 1:
        detail = f"{text!r} is not a rate; write it like 0.7 or 70%{other_ways}"
        raise click.BadParameter(detail, param_hint=option)
    return float(rate)
