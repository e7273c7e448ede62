"""The `upperhand` command: finds its subcommands, and reports a refusal as a message."""

import importlib
import io
import pkgutil
import sys
from typing import Any

import click

from upperhand.cli import commands
from upperhand.cli.terminal import plain
from upperhand.schemas.errors import Refusal


class Subcommands(click.Group):
    """Imports only the subcommand that runs, so that `simulate` never pays for the web server."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException("\n".join(map(plain, refusal.detail.split("\n")))) from refusal


@click.group(cls=Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="upperhand")
def main() -> None:
    """Play, simulate and replay contests of skill."""
    # Windows gives a file or a pipe its code page, which lacks most names' letters.
    for stream in (sys.stdout, sys.stderr) if sys.platform == "win32" else ():
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
