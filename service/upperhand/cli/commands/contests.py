"""`upperhand contests`: list, rename and tag a server's contests, and write notes in them."""

from collections.abc import Sequence
from pathlib import Path

import click
import msgspec

from upperhand.cli.campaign import character_id, json_option, segment
from upperhand.cli.client import Server, server_options
from upperhand.cli.histories import USUAL_URL
from upperhand.cli.terminal import plain, print_json, print_table
from upperhand.rules import names
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.recaps import ContestChange
from upperhand.schemas.commands import Note
from upperhand.schemas.contests import ContestSummary
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.state import Step


@click.group("contests")
def command() -> None:
    """List, rename and tag contests, and write notes in them.

    They are on a server: by default, the one at http://127.0.0.1:8000.
    """


@command.command("list")
@click.argument("words", nargs=-1)
@click.option("--tag", "tags", multiple=True, help="Only those with this tag. It may be repeated.")
@click.option("--status", type=click.Choice(["active", "ended"], case_sensitive=False))
@click.option("--character", help="Only those that this stored character entered: a name or an id.")
@click.option("--since", metavar="DAY", help="Begun on or after this day, such as 2026-03-14.")
@click.option("--until", metavar="DAY", help="Begun on or before this day.")
@click.option("--limit", type=click.IntRange(1, limits.PAGE_ITEMS), default=50, show_default=True)
@json_option
@server_options
def list_(
    words: tuple[str, ...],
    tags: tuple[str, ...],
    character: str | None,
    limit: int,
    as_json: bool,
    url: str | None,
    key: str | None,
    data_dir: Path,
    **filters: str | None,
) -> None:
    """List the contests whose names hold WORDS, newest first."""
    found: list[ContestSummary] = []
    with Server(url or USUAL_URL, key, data_dir) as server:
        filters |= {"q": " ".join(words), "tag": ",".join(tags)}
        filters["character"] = character and character_id(server, character)
        after: str | None = ""
        while after is not None and len(found) < limit:
            page = server.get(
                "/v1/contests", Page[ContestSummary], after=after, limit=limit - len(found), **filters
            )
            found, after = found + page.items, page.next
    _print(found, as_json)
    if after:
        click.echo("There may be more: raise --limit, or narrow the list.", err=True)


@command.command("change")
@click.argument("contest_id", metavar="ID")
@click.option("--name", help="Its new name.")
@click.option("--tag", "added", multiple=True, help="A tag to add. It may be repeated.")
@click.option("--untag", "removed", multiple=True, help="A tag to take off. It may be repeated.")
@json_option
@server_options
def change(
    contest_id: str,
    name: str | None,
    added: tuple[str, ...],
    removed: tuple[str, ...],
    as_json: bool,
    url: str | None,
    key: str | None,
    data_dir: Path,
) -> None:
    """Rename or retag a contest. Its log stays as it is."""
    if name is None and not (added or removed):
        raise Invalid("nothing would change; give --name, --tag or --untag")
    path = f"/v1/contests/{segment(contest_id)}"
    with Server(url or USUAL_URL, key, data_dir) as server:
        had = server.get(f"{path}/summary", ContestSummary).tags
        gone = tuple(names.choose(tag, had, "a tag of this contest", "--untag") for tag in removed)
        wanted = ContestChange(name=name, add_tags=added, remove_tags=gone)
        answer = server.request("PATCH", path, msgspec.json.encode(wanted))
    _print([msgspec.json.decode(answer.content, type=ContestSummary)], as_json)


@command.command("note")
@click.argument("contest_id", metavar="ID")
@click.argument("text")
@click.option("--secret", is_flag=True, help="Only the GM may read it.")
@server_options
def note(contest_id: str, text: str, secret: bool, url: str | None, key: str | None, data_dir: Path) -> None:
    """Write TEXT in a contest's log, after its end too."""
    with Server(url or USUAL_URL, key, data_dir) as server:
        step = server.post(
            f"/v1/contests/{segment(contest_id)}/commands", Note(text=text, secret=secret), Step
        )
    click.echo(plain(step.events[0].text or ""))


def _print(contests: Sequence[ContestSummary], as_json: bool) -> None:
    if as_json:
        print_json(contests)
        return
    rows = [
        (
            each.id,
            each.created[:10],
            each.name or "-",
            "active"
            if not each.outcome
            else f"won by {each.outcome.winner}"
            if each.outcome.winner
            else "drawn",
            ", ".join(each.tags) or "-",
            f"{each.origin_kind} of {each.origin}" if each.origin else "-",
        )
        for each in contests
    ]
    print_table(("Id", "Begun", "Name", "Outcome", "Tags", "Origin"), rows, text_columns=6)
