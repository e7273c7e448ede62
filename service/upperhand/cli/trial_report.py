"""One simulated trial in sentences: a contest's, or an adventure's scene by scene."""

from collections.abc import Callable, Iterator

import click
from msgspec.structs import replace

from upperhand.analysis.adventures.trials import check_scene
from upperhand.cli.terminal import plain, print_json
from upperhand.schemas.jobs.adventure_runs import AdventureTrial
from upperhand.schemas.jobs.simulations import TrialLog

# Takes `after`, and whether the final state is wanted.
PageAfter = Callable[[int, bool], TrialLog]


def print_trial(page_after: PageAfter, trial: int, seed: int, as_json: bool) -> None:
    if as_json:
        pages = list(_pages(page_after, with_state=True))
        print_json(replace(pages[-1], events=[event for page in pages for event in page.events]))
        return
    click.secho(f"Trial {trial} of seed {seed}", bold=True)
    _print_events(page_after)


def print_day(
    day: AdventureTrial, log_of: Callable[[int], PageAfter], seed: int, scene: int | None, as_json: bool
) -> None:
    """Every scene, or the one of that index. As JSON, the list of scenes or the one's log."""
    if scene is not None:
        check_scene(day, scene, "--scene")
        print_trial(log_of(scene), day.trial, seed, as_json)
    elif as_json:
        print_json(day)
    else:
        click.secho(f"Trial {day.trial} of seed {seed}: {day.ending}", bold=True)
        for played in day.scenes:
            click.secho(f"\n== {plain(played.name)} ==", bold=True)
            if played.events:
                _print_events(log_of(played.index))
                click.echo()
            click.echo(plain(played.text))


def _print_events(page_after: PageAfter) -> None:
    shown_round = None
    for page in _pages(page_after):
        for event in page.events:
            if event.seq > 1 and event.round != shown_round:
                shown_round = event.round
                click.secho(f"\nRound {shown_round}", bold=True)
            click.echo(plain(event.text or ""))


def _pages(page_after: PageAfter, *, with_state: bool = False) -> Iterator[TrialLog]:
    yield (page := page_after(0, with_state))
    while page.next:
        yield (page := page_after(int(page.next), with_state))
