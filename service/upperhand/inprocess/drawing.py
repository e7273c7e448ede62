"""Results as rows of plain values, and as HTML for a notebook."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

import msgspec

ROWS_DRAWN = 40

Row = dict[str, Any]

_BAR = "background:linear-gradient(to right,rgba(70,130,180,.45) {0:.1%},transparent {0:.1%});min-width:12em"


def flat(record: msgspec.Struct, prefix: str = "") -> Row:
    """A record's plain fields, with an interval as `low` and `high`, and an inner record's under its name."""
    row: Row = {}
    for name, value in msgspec.structs.asdict(record).items():
        if name.endswith("interval"):
            stem = prefix + name.removesuffix("interval")
            row[f"{stem}low"], row[f"{stem}high"] = value or (None, None)
        elif isinstance(value, msgspec.Struct):
            row |= flat(value, f"{prefix}{name}_")
        elif not isinstance(value, list | tuple | dict):
            row[prefix + name] = value
    return row


def page(text: str, warnings: Iterable[str], *tables: str, choices: Iterable[str] = ()) -> str:
    """The class keeps a notebook from reading a name between dollar signs as a formula."""
    notes = "".join(f"<p><strong>Warning:</strong> {escape(each)}</p>" for each in warnings)
    notes += "".join(f"<p>Taken as meant: {escape(each)}</p>" for each in choices)
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(text)}</p>{notes}{"".join(tables)}</div>'


def table(rows: Sequence[Mapping[str, Any]], *columns: str, bar: str = "") -> str:
    """The column `bar` holds a share, and is drawn as one."""
    head = "".join(f"<th>{escape(column.replace('_', ' '))}</th>" for column in columns)
    body = "".join(
        f"<tr>{''.join(_cell(column, row.get(column), column == bar) for column in columns)}</tr>"
        for row in rows[:ROWS_DRAWN]
    )
    more = f"<p>And {len(rows) - ROWS_DRAWN:,} more, in <code>rows()</code>.</p>" * (len(rows) > ROWS_DRAWN)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{more}" if rows else ""


def _cell(column: str, value: Any, is_bar: bool) -> str:
    if isinstance(value, float):
        is_share = column.endswith("rate") or column in ("low", "high", "share", "change", "worth", "drain")
        shown = f"{100 * value:.1f} %" if is_share else f"{value:.1f}"
    else:
        shown = "" if value is None else escape(str(value))
    return f'<td style="{_BAR.format(value)}">{shown}</td>' if is_bar and value else f"<td>{shown}</td>"
