"""`upperhand recap`: a contest, or all those with a tag, in a few sentences."""

from pathlib import Path

import click
import msgspec

from upperhand.cli.campaign import json_option, markdown_option, print_telling, segment
from upperhand.cli.client import Server, server_options
from upperhand.cli.histories import USUAL_URL, audited_file, path_on_server, trial_options
from upperhand.formats.telling.recaps import recap_of
from upperhand.history.standing import Standing
from upperhand.history.stories import Storyteller
from upperhand.schemas.campaign.recaps import Recap, TagRecap
from upperhand.schemas.errors import Invalid


@click.command("recap")
@click.argument("source", metavar="[FILE_OR_ID]", required=False)
@click.option("--tag", help="Tell every contest with this tag.")
@trial_options
@markdown_option
@json_option
@server_options
def command(
    source: str | None,
    tag: str | None,
    trial: int | None,
    matchup: int | None,
    scene: int | None,
    markdown: bool,
    as_json: bool,
    url: str | None,
    key: str | None,
    data_dir: Path,
) -> None:
    """Tell who met, what turned it, who fell and how it ended, with hidden sheets kept hidden.

    Give an exported file, the id of a contest on a server (by default, the one at http://127.0.0.1:8000),
    or a tag.
    """
    recap: Recap | TagRecap
    if tag and (source, trial, matchup, scene) == (None,) * 4:
        with Server(url or USUAL_URL, key, data_dir) as server:
            recap = server.get(f"/v1/tags/{segment(tag)}/recap", TagRecap)
    elif tag or source is None:
        raise Invalid("give an export's path or a contest's id, or else --tag")
    elif path := path_on_server(source, url, trial, matchup, scene):
        with Server(url or USUAL_URL, key, data_dir) as server:
            recap = server.get(f"{path}/recap", Recap)
    else:
        recap = _of_file(source)
    print_telling(recap, markdown=markdown, as_json=as_json)


def _of_file(path: str) -> Recap:
    steps = audited_file(path)
    sealed = [msgspec.json.encode(event) for step in steps for event in step.events]
    standing, teller = Standing(), Storyteller(steps[-1].contest)
    standing.scan(sealed)
    teller.follow(standing.events(sealed))
    return recap_of(teller.story(path))
