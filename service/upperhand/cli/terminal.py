"""Text for a terminal. What users wrote is shown as text, and never obeyed as markup or as an escape."""

import re
from collections.abc import Iterable, Sequence

import click
import msgspec

# Control characters, and those that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """`text` on one line, with each control character spelled out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def print_json(value: object) -> None:
    """JSON need escape only some control characters. The others are escaped too, which changes no value."""
    lines = msgspec.json.format(msgspec.json.encode(value)).decode().split("\n")
    escaped = (_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) for line in lines)
    click.echo("\n".join(escaped).encode())


def print_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {plain(warning)}", err=True)


def print_choices(choices: Iterable[str]) -> None:
    for choice in choices:
        click.echo(f"Taken as meant: {plain(choice)}", err=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int = 1) -> None:
    """The first `text_columns` are set left, and the rest right. No cell is ever cut."""
    from rich.cells import cell_len

    lines = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [
            cell + gap if column < text_columns else gap + cell
            for column, (cell, gap) in enumerate(zip(line, gaps, strict=True))
        ]
        click.secho("  ".join(cells).rstrip(), bold=number == 0)


def percent(rate: float, digits: int = 1) -> str:
    return f"{100 * rate:.{digits}f} %"
