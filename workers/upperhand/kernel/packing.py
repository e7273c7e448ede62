"""Packs a contest, as it stands after any event, into the kernel's tables."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, repeat
from typing import NamedTuple

import numpy as np

from upperhand.kernel import tables
from upperhand.kernel.moves import Fields, MoveBook
from upperhand.kernel.script import ForcedMove, before_fatigue, script_of
from upperhand.kernel.tables import Table, Terms
from upperhand.rules import cards, dice, moves, powers, rounds, seats, strikes
from upperhand.rules.arithmetic import NO_CAP
from upperhand.rules.attributes import controlling_attribute
from upperhand.rules.decide import opening
from upperhand.rules.evolve import evolve
from upperhand.rules.sheets import quality_level, track_size
from upperhand.rules.traits import damage_path
from upperhand.schemas.position import Contest, Impact
from upperhand.schemas.setups import ResolvedSetup

_AIMS = {
    "weakest": tables.WEAKEST,
    "strongest": tables.STRONGEST,
    "random": tables.RANDOM,
    None: tables.RANDOM,
}
_KINDS = {
    "damage": tables.DAMAGE,
    "backfire": tables.BACKFIRE,
    "hindrance": tables.HINDRANCE,
    "advantage": tables.ADVANTAGE,
}


class Packed(NamedTuple):
    """Never written to, so any number of threads can play from one. The tables are named as in `Arena`."""

    contest: Contest
    terms: Terms
    changing: dict[str, Table]
    fixed: dict[str, Table]


def pack_setup(setup: ResolvedSetup) -> Packed:
    return pack(evolve(None, opening(setup, commitment="")))


def pack(contest: Contest, move: ForcedMove | None = None) -> Packed:
    """Everyone plays on by their tactics, after `move` if one is given. Its `roll` is not used."""
    contest = before_fatigue(contest)
    in_order = sorted(range(len(contest.sheets)), key=contest.side_of.__getitem__)
    number = {seat: index for index, seat in enumerate(in_order)}
    book = MoveBook(contest, in_order)
    seat_rows = [_seat(book, seat) for seat in in_order]
    script = script_of(book, number, move)
    deferred = [_impact(book, number, impact) for impact in contest.deferred]
    # Only now is it known which traits anyone rolls against, or harms.
    paths: list[Fields] = []
    for seat, row in zip(in_order, seat_rows, strict=True):
        row |= {"defenses": len(book.moves), "paths": len(paths)}
        for against in book.against:
            book.add(moves.plain_plan(contest, seat, moves.defense_skill(contest, seat, against), None))
        paths += (_path(book, seat, trait) for trait in book.harmed)
    fixed = {
        "seats": _table(seat_rows, tables.SEAT),
        "moves": _table(book.moves, tables.MOVE),
        "paths": _table(paths, tables.PATH),
        "handfuls": _table(book.handfuls, tables.HANDFUL),
        "sums": np.concatenate(book.sums),
        "script": _table([script], tables.SCRIPT),
        "deferred": _table(deferred, tables.IMPACT),
        "given_order": np.array([number[seat] for seat in contest.turns], np.uint32),
    }
    return Packed(contest, _terms(contest), _changing(book, in_order), fixed)


def _terms(contest: Contest) -> Terms:
    setup = contest.setup
    return Terms(
        is_cards=setup.ruleset == "cards",
        for_advantage=setup.stakes == "advantage",
        has_initiative=rounds.has_initiative(setup),
        only_winner_acts=setup.order == "winner",
        is_simultaneous=setup.order == "simultaneous",
        is_opposed=setup.order == "opposed",
        effort_before=setup.effort == "before",
        effort_after=setup.effort == "after",
        is_capped=setup.damage_cap == "margin",
        max_rounds=setup.max_rounds,
        lead=setup.lead or 0,
        first_round=contest.round,
        starts_mid_round=contest.phase != "initiative" or rounds.is_due_to_close(contest),
        turns_given=len(contest.turns),
    )


def _changing(book: MoveBook, in_order: list[int]) -> dict[str, Table]:
    contest, waiting = book.contest, len(book.contest.deferred)
    fighters = [contest.fighters[seat] for seat in in_order]
    by_side = Counter(contest.side_of[seat] for seat in seats.standing(contest))
    counts = [by_side[side] for side in range(len(contest.advantage))]
    sides = zip(contest.advantage, counts, accumulate(counts), strict=True)
    field = {
        "standing": sum(counts),
        "sides_standing": len(by_side),
        "deferred_start": waiting,
        "deferred_end": waiting,
    }
    turns = set(contest.turns)
    return {
        "cells": np.array(book.cells, np.int32),
        "fighters": _table(
            (
                {"has_turn": seat in turns, "is_out": fighter.out is not None, "hindrance": fighter.hindrance}
                for seat, fighter in zip(in_order, fighters, strict=True)
            ),
            tables.FIGHTER,
        ),
        "sides": _table(({"advantage": a, "standing": s, "end": e} for a, s, e in sides), tables.SIDE),
        "field": _table([field], tables.FIELD),
        "standing": np.array([index for index, each in enumerate(fighters) if not each.out], np.uint32),
        "weakest": np.zeros(2 * len(fighters), np.uint32),
    }


def _seat(book: MoveBook, seat: int) -> Fields:
    contest = book.contest
    sheet = contest.sheets[seat]
    row = {
        "seat": seat,
        "side": contest.side_of[seat],
        "aim": _AIMS[sheet.tactics.target],
        "yield_at": sheet.tactics.yield_at,
        "first_move": len(book.moves),
    }
    for plan, uses in _attacks(contest, seat):
        book.add(plan, uses=uses)
    if contest.setup.ruleset == "dice":
        die = dice.parse(sheet.tactics.die or dice.USUAL_DIE)
        return (
            row
            | book.die(die)
            | {"speed": die.flat, "speed_cell": book.trait(seat, contest.setup.world.roles["BS"])}
        )
    for track in cards.TRACK_QUALITIES:
        row |= {f"{track}_cell": book.trait(seat, track), f"{track}_track": track_size(sheet, track)}
    return row | book.die(None) | {"speed": quality_level(sheet, cards.INITIATIVE_SKILL)}


def _attacks(contest: Contest, seat: int) -> Iterator[tuple[moves.Plan, int | None]]:
    """The attacks that tactics may come to, each with its uses left, ending with one that never runs out."""
    sheet = contest.sheets[seat]
    for attack in sheet.attacks if contest.setup.stakes == "damage" else ():
        skill = strikes.attack_skill(contest, seat, attack)
        has_power = powers.power_on(sheet, skill) is not None
        # Only a power's obstacles can pass.
        if strikes.obstacle(contest, seat, attack) and not has_power:
            continue
        uses = strikes.rolls_left_in_auto_play(contest, seat, attack)
        plan = moves.plain_plan(contest, seat, skill, strikes.strike_of(contest.setup, attack))
        yield plan, NO_CAP if uses is None and has_power else uses
        if uses is None and not has_power:
            return
    yield (
        moves.plain_plan(
            contest, seat, strikes.default_skill(contest, seat), strikes.bare_strike(contest, seat)
        ),
        None,
    )


def _path(book: MoveBook, seat: int, trait: str) -> Fields:
    world = book.contest.setup.world
    *first, endurance = damage_path(world, trait)
    row = {"endurance_cell": book.trait(seat, endurance), "armor": book.contest.sheets[seat].armor}
    if not first:
        return row
    attribute = controlling_attribute(world, trait)
    return row | {
        "runs_on": 1,
        "skill_cell": book.constant(0) if trait == attribute else book.trait(seat, trait),
        "attribute_cell": book.constant(0) if attribute == endurance else book.trait(seat, attribute),
    }


def _impact(book: MoveBook, number: dict[int, int], impact: Impact) -> Fields:
    by = number[book.contest.seats[impact.by]]
    return {
        "kind": _KINDS[impact.kind],
        "by": by,
        "to": by if impact.kind == "advantage" else number[book.contest.seats[impact.to]],
        "harms": book.harm(impact.trait) if impact.trait else 0,
        "points": impact.points or 0,
    }


def _table(rows: Iterable[Fields], dtype: np.dtype[np.void]) -> Table:
    """A field that a row leaves out is 0."""
    names = dtype.names or ()
    return np.array([tuple(map(row.get, names, repeat(0))) for row in rows], dtype)
