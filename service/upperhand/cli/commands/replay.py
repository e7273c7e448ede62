"""`upperhand replay`: tell a contest again, from a file or from a server."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import click

from upperhand.cli.client import Server, server_options
from upperhand.cli.histories import USUAL_URL, audited_file, path_on_server, trial_options
from upperhand.cli.terminal import print_table
from upperhand.formats.telling.sentences import as_logged
from upperhand.formats.telling.standings import holding
from upperhand.formats.telling.transcripts import Transcript
from upperhand.history.standing import Standing
from upperhand.rules.evolve import replay
from upperhand.rules.rulesets import rules_of
from upperhand.rules.view import state_of
from upperhand.schemas.base import Page
from upperhand.schemas.contests import TakenBack
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.simulations import TrialLog
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.state import ContestantState, State

STEPPING = "Enter shows the next event, s the sheets, a all the rest, and q quits."


@dataclass(frozen=True)
class _Log:
    """The events with their sentences, and the state after any of them."""

    events: Iterable[Event]
    state_at: Callable[[int], State]
    standing: Standing
    title: str | None = None


@click.command("replay")
@click.argument("source", metavar="FILE_OR_ID")
@click.option("--step", is_flag=True, help="Wait for Enter after each event.")
@click.option("--at", type=click.IntRange(min=1), metavar="SEQ", help="Stop just after this event.")
@trial_options
@click.option("--markdown", is_flag=True, help="Print Markdown, without the closing sheets.")
@server_options
def command(
    source: str,
    step: bool,
    at: int | None,
    trial: int | None,
    markdown: bool,
    url: str | None,
    key: str | None,
    data_dir: Path,
    matchup: int | None = None,
    scene: int | None = None,
) -> None:
    """Tell a contest in sentences, whole or step by step, and show how everyone stands at the end.

    Give an exported file, which is verified first, or the id of a contest on a server (by default, the one
    at http://127.0.0.1:8000).
    """
    if path := path_on_server(source, url, trial, matchup, scene):
        with Server(url or USUAL_URL, key, data_dir) as server:
            log = _from_contest(server, path) if trial is None else _from_trial(server, path)
            _tell(log, at, step, markdown)
    else:
        _tell(_from_file(source), at, step, markdown)


def _from_file(path: str) -> _Log:
    steps = audited_file(path)

    def state_at(seq: int) -> State:
        if seq > (last := steps[-1].contest.version):
            raise Invalid(f"there are events 1 to {last}; name one of them", field="--at")
        index = next(index for index, step in enumerate(steps) if step.contest.version >= seq)
        events = (event for event in steps[index].events if event.seq <= seq)
        return state_of(replay(events, steps[index - 1].contest if index else None), path)

    events = (event for step in steps for event in as_logged(step.events, steps[-1].contest))
    return _Log(events, state_at, Standing().follow(event for step in steps for event in step.events))


def _from_contest(server: Server, path: str) -> _Log:
    def events() -> Iterator[Event]:
        after: str | None = "0"
        while after:
            page = server.get(f"{path}/events", Page[Event], after=after)
            yield from page.items
            after = page.next

    now = server.get(path, State)
    standing = Standing(server.get(f"{path}/taken-back", Page[TakenBack]).items)
    return _Log(events(), lambda seq: server.get(path, State, at=seq), standing, now.name)


def _from_trial(server: Server, path: str) -> _Log:
    def events() -> Iterator[Event]:
        after: str | None = "0"
        while after:
            page = server.get(path, TrialLog, after=after, state="false")
            yield from page.events
            after = page.next

    return _Log(events(), lambda seq: server.get(f"{path}/state", State, at=seq), Standing())


def _tell(log: _Log, at: int | None, stepping: bool, markdown: bool) -> None:
    """A trial's length is known only once all of it is played, so the events are told as they come."""
    closing = log.state_at(at) if at else None
    transcript = Transcript("markdown" if markdown else "text", log.standing.stands, log.title)
    if stepping:
        click.echo(STEPPING, err=True)
    told = 0
    for event in islice(log.events, at):
        if stepping and told:
            while (answer := _answer()) == "s":
                _print_sheets(log.state_at(told))
            if answer == "q":
                return
            stepping = answer != "a"
        click.echo(transcript.tell([event]), nl=False)
        told = event.seq
    if not markdown:
        _print_sheets(closing or log.state_at(told))


def _answer() -> str:
    """The first letter typed. When the input ends, all the rest is shown."""
    line = sys.stdin.readline()
    if line and sys.stdin.isatty():
        click.echo("\x1b[A\x1b[2K", nl=False)  # Takes back the line that Enter made.
    return line.strip().lower()[:1] if line else "a"


def _print_sheets(state: State) -> None:
    click.echo()
    is_d20 = rules_of(state).has_stat_blocks
    rows = [
        (each.id, each.label or each.name, each.side, _condition(each, state), *_health(each, is_d20))
        for each in state.contestants
    ]
    header = ("Id", "Name", "Side", "State", *(("Hit points", "Left") if is_d20 else ("Damage", "Fatigue")))
    print_table(header, rows, text_columns=6)
    if state.stakes != "damage":
        click.echo()
        print_table(
            ("Side", "Has"), [(side.name, holding(state, side)) for side in state.sides], text_columns=2
        )


def _condition(contestant: ContestantState, state: State) -> str:
    if contestant.yielded:
        return "fled" if state.stakes == "damage" else "yielded"
    if contestant.out:
        return "broke" if contestant.chips == 0 else "dead" if contestant.dead else "out"
    presence = f"due in round {contestant.arrives}" if contestant.arrives else "standing"
    return ", ".join([presence, *(condition.name for condition in contestant.conditions)])


def _health(contestant: ContestantState, is_d20: bool) -> tuple[str, str]:
    if not is_d20 or contestant.hp is None:
        return _losses(contestant.damage), _losses(contestant.fatigue)
    pools = ", ".join(f"{pool}: {points}" for pool, points in contestant.pools.items())
    return f"{contestant.hp} of {contestant.max_hp}", pools or "-"


def _losses(by_trait: dict[str, int] | None) -> str:
    if by_trait is None:
        return "hidden"
    return ", ".join(f"{points} {trait}" for trait, points in by_trait.items()) or "-"
