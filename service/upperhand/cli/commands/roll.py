"""`upperhand roll`: throw dice, show their odds, or list what may be rolled in their place."""

import secrets
from collections.abc import Mapping
from functools import partial
from itertools import accumulate

import click

from upperhand.analysis.exact.substitutions import describe, page_of_substitutes, sizes_in
from upperhand.cli.terminal import percent, plain, print_json, print_table
from upperhand.formats.dice import bots
from upperhand.formats.reading.decoding import convert
from upperhand.rules.luck import cards, dice
from upperhand.rules.luck.chance import Chance, secret_for_seed
from upperhand.schemas import limits
from upperhand.schemas.base import DiceText
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.exact import Substitution

BAR_CHARS = 40
CARD = "card"


# So that the -1 of `1d20 -1` is no option.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="[DICE]", nargs=-1)
@click.option("--odds", is_flag=True, help="Show each total's chance, and roll nothing.")
@click.option("--substitutes", is_flag=True, help="List the dice of equal worth, the simplest first.")
@click.option("--dice", "on_hand", metavar="SIZES", help="The dice on hand, such as 6,20.")
@click.option("--limit", type=click.IntRange(1, limits.PAGE_ITEMS), default=50, help="The most to list.")
@click.option("--after", default="", metavar="CURSOR", help="Go on from the end of an earlier list.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), help="Makes the roll repeat.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    words: tuple[str, ...],
    odds: bool,
    substitutes: bool,
    on_hand: str | None,
    limit: int,
    after: str,
    seed: int | None,
    as_json: bool,
) -> None:
    """Roll DICE (1d20 by default) or draw a `card`, with no server.

    \b
    upperhand roll 3d6+1
    upperhand roll 2d20kh1-1 to sneak past
    upperhand roll 4dF --odds
    upperhand roll 10 --substitutes --dice 6,20
    """
    if unknown := [word for word in words if word.startswith("--")]:
        raise click.NoSuchOption(unknown[0])
    if odds and substitutes:
        raise click.UsageError("give --odds or --substitutes, not both")
    chance = Chance(secrets.token_hex(32) if seed is None else secret_for_seed(seed))
    written, remark = bots.split_words(" ".join(words) if words else dice.USUAL_DIE)
    if written.strip().lower() == CARD:
        if odds or substitutes or on_hand:
            raise click.UsageError("a card has no dice; `upperhand check` gives the chance of a draw")
        _draw(chance, as_json)
        return
    sizes = None if on_hand is None else sizes_in(on_hand, "--dice")
    bounded = _bounded(written)
    try:
        thrown = dice.substitute(bounded, None, None if substitutes else sizes, "DICE")
    except Invalid:
        # Worth matters only where dice are substituted.
        if substitutes or sizes:
            raise
        if odds:
            _show_odds(bots.odds(written), None, as_json)
        else:
            _throw_any(written, remark, seed, as_json)
        return
    if substitutes:
        _list_substitutes(thrown.worth, sizes, after, limit, as_json)
    elif odds:
        _show_odds(describe(thrown), thrown.worth, as_json)
    else:
        _throw(thrown, remark, chance, as_json)


def _bounded(written: str) -> str | int:
    try:
        text: str | int = convert(written, DiceText)
    except Invalid as refusal:
        raise Invalid(refusal.detail, field="DICE") from None
    return text


def _draw(chance: Chance, as_json: bool) -> None:
    card = cards.as_shown(cards.draw(chance.fraction(0, 0, 0, "action")))
    if as_json:
        print_json({"card": card})
    else:
        click.echo("The face card" if card == "face" else f"Card {card}")


def _throw(thrown: dice.Dice, remark: str, chance: Chance, as_json: bool) -> None:
    faces = dice.throw(thrown, partial(chance.fraction, 0, 0, 0, "action"))
    total = sum(faces) + thrown.flat
    terms = [*(f"[{face}]" for face in faces), *([str(thrown.flat)] if thrown.flat or not faces else [])]
    roll = {"dice": thrown.text, "worth": thrown.worth, "faces": faces, "total": total}
    _print_roll(roll, " + ".join(terms), remark, as_json)


def _throw_any(written: str, remark: str, seed: int | None, as_json: bool) -> None:
    faces, dropped, total = bots.throw(written, seed)
    roll = {"dice": written, "worth": None, "faces": faces, "dropped": dropped, "total": total}
    shown = [*(f"[{face}]" for face in faces), *(f"({face} dropped)" for face in dropped)]
    _print_roll(roll, " ".join(shown), remark, as_json)


def _print_roll(roll: Mapping[str, object], shown: str, remark: str, as_json: bool) -> None:
    if as_json:
        print_json({**roll, "remark": remark} if remark else roll)
    else:
        click.echo(plain(f"{roll['dice']}: {shown} = {roll['total']}" + (f"  ({remark})" if remark else "")))


def _show_odds(spread: Substitution, worth: int | None, as_json: bool) -> None:
    if as_json:
        print_json(spread)
        return
    title = spread.dice if worth is None else f"{spread.dice} is worth {worth}"
    click.echo(f"{title}: {spread.min} to {spread.max}, mean {spread.mean:g}\n")
    chances = spread.distribution
    highest = max(chances.values())
    rows = (
        (
            str(total),
            percent(chance, 2),
            percent(up_to, 2),
            ("#" * round(BAR_CHARS * chance / highest)).ljust(BAR_CHARS),
        )
        for (total, chance), up_to in zip(chances.items(), accumulate(chances.values()), strict=True)
    )
    print_table(("Total", "Chance", "At most", ""), rows, text_columns=0)


def _list_substitutes(
    points: int, sizes: tuple[int, ...] | None, after: str, limit: int, as_json: bool
) -> None:
    page = page_of_substitutes(points, sizes, after, limit)
    if as_json:
        print_json(page)
        return
    rows = ((each.dice, str(each.min), str(each.max), f"{each.mean:.1f}") for each in page.items)
    print_table(("Dice", "Min", "Max", "Mean"), rows)
    if page.next:
        click.echo(f"There are more: add --after {page.next}")
