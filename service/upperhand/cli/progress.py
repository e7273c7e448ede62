"""One progress bar on standard error, drawn only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from upperhand.cli.terminal import plain
from upperhand.kernel.compiler.waiting import is_compiling

COMPILING = "Compiling the kernel (done once)"


@contextmanager
def progress_bar(
    label: str, is_compiling_there: Callable[[], bool] = lambda: False
) -> Iterator[Callable[[int, int], None]]:
    """Yields `show(done, total)`, in trials. The bar pulses until the first call, and is gone at the end.

    It says so while the kernel is compiled, here or by the server that `is_compiling_there` asks.
    """
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console
    from rich.text import Text

    class Label(progress.ProgressColumn):
        def render(self, task: progress.Task) -> Text:
            return Text(COMPILING if is_compiling() or task.fields["waits"] else plain(label), no_wrap=True)

    columns = (
        Label(),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.completed:,.0f} trials"),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None, waits=False)
        yield lambda done, total: bar.update(
            task, completed=done, total=total or None, waits=not done and is_compiling_there()
        )
