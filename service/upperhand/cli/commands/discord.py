"""`upperhand discord`: a bot that plays fights in Discord channels."""

import logging
from importlib.util import find_spec
from pathlib import Path

import click

from upperhand.cli.client import Server, credentials, server_options
from upperhand.schemas.access import Caller

USUAL_URL = "http://127.0.0.1:8000"


@click.command("discord")
@click.option("--token", envvar="DISCORD_TOKEN", show_envvar=True, required=True, help="The bot's token.")
@click.option(
    "--fights",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where it keeps each channel's fight.  [default: discord.json in the data directory]",
)
@server_options
def command(token: str, file: Path | None, url: str | None, key: str | None, data_dir: Path) -> None:
    """Run a Discord bot that plays fights in channels.

    It needs a server (by default at http://127.0.0.1:8000) and a workspace's key. In Discord, a GM types
    /fight and attaches a set-up.
    """
    if find_spec("discord") is None:
        raise click.ClickException(
            "The bot needs discord.py. Install Upperhand with its extra: upperhand[discord]"
        )
    import discord

    from upperhand.bot.app import Bot
    from upperhand.bot.fights import Fights

    url, key = credentials(url or USUAL_URL, key, data_dir)
    with Server(url, key, data_dir) as server:
        caller = server.get("/v1/me", Caller)
    if caller.role != "owner" or caller.read_only:
        raise click.BadParameter(
            "the bot starts contests; give a workspace's key that writes", param_hint="--key"
        )
    file = file or data_dir / "discord.json"
    try:
        fights = Fights(file)
        fights.save()
    except OSError as error:
        raise click.ClickException(
            f"Cannot use {file}: {error.strerror}. Name another with --fights."
        ) from error

    logging.getLogger("httpx").setLevel(logging.WARNING)
    discord.VoiceClient.warn_nacl = False
    try:
        Bot(url, key, fights).run(token, root_logger=True)
    except discord.LoginFailure as error:
        raise click.BadParameter("Discord does not know it; copy it again", param_hint="--token") from error
    except (OSError, discord.HTTPException) as error:
        raise click.ClickException(f"Cannot reach Discord: {error}") from error
