"""What the commands that look back on a campaign share."""

from urllib.parse import quote

import click

from upperhand.cli.client import Server
from upperhand.cli.terminal import plain, print_json
from upperhand.rules import names
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.recaps import CharacterRecord, Recap, TagRecap
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.errors import Invalid
from upperhand.store.core.names import is_id

markdown_option = click.option("--markdown", is_flag=True, help="Print Markdown.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def segment(text: str) -> str:
    """`text` as one part of an address."""
    return quote(text.strip(), safe="", errors="replace").replace(".", "%2E")


def character_id(server: Server, who: str) -> str:
    """Of the stored character with this id or name."""
    if is_id(who):
        return who
    found = server.get("/v1/characters", Page[Entry], q=who).items
    exact = [entry for entry in found if names.find(who, [entry.name or ""])]
    if len(fitting := exact or found) == 1:
        return fitting[0].id
    if not fitting:
        raise Invalid(f"no stored character is called {who!r}; give a name or an id")
    listed = names.listing(f"{entry.name} ({entry.id})" for entry in fitting)
    raise Invalid(plain(f"several characters fit {who!r}; give the id of one of {listed}"))


def print_telling(telling: Recap | TagRecap | CharacterRecord, *, markdown: bool, as_json: bool) -> None:
    if markdown and as_json:
        raise Invalid("give one of --markdown and --json")
    if as_json:
        print_json(telling)
    elif markdown:
        click.echo(telling.markdown, nl=False)
    else:
        parts = telling.contests if isinstance(telling, TagRecap) else []
        click.echo("\n\n".join(plain(each.text) for each in (telling, *parts)))
