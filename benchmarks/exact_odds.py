"""Exact odds of one exchange beside icepool's, and pages of substitutes."""

from fractions import Fraction
from functools import partial
from statistics import median

import msgspec

from benchmarks.harness import Report, best_seconds
from tests.support.exchanges import generated_exchange
from upperhand.analysis.exact.exchange import exchange_odds
from upperhand.analysis.exact.substitutions import page_of_substitutes
from upperhand.formats.reading.decoding import decode_json
from upperhand.schemas.jobs.exact import ExchangeOdds, ExchangeRequest

CASES = 300


def _answer(body: bytes) -> bytes:
    return msgspec.json.encode(exchange_odds(decode_json(body, ExchangeRequest)))


def run(report: Report) -> None:
    cases = 20 if report.quick else CASES
    milliseconds, unequal = [], 0
    for seed in range(cases):
        request, margin = generated_exchange(seed)
        body = msgspec.json.encode(request)
        # One timing of each, the first: nothing is kept from one case to the next.
        milliseconds.append(1000 * best_seconds(partial(_answer, body), repeats=1))
        exact = msgspec.json.decode(_answer(body), type=ExchangeOdds).exact
        ours = [Fraction(chance) for chance in (exact.win, exact.stand_off, exact.lose)]
        unequal += ours != [margin().probability(comparison, 0) for comparison in (">", "==", "<")]
    report.figure(f"Exchanges, of {cases}, whose odds differ from icepool's", unequal, at_most=0)
    report.figure("Exact odds of an exchange, JSON to JSON, median", median(milliseconds), "ms")
    report.figure("Exact odds of an exchange, JSON to JSON, slowest", max(milliseconds), "ms", at_most=50)
    for label, points, after in (("10 points", 10, ""), ("500 points, deep in the list", 500, "9-9-9-9-9-9")):
        seconds = best_seconds(partial(page_of_substitutes, points, None, after))
        report.figure(f"A page of substitutes for {label}", 1000 * seconds, "ms")
