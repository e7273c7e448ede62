"""The bot: its one slash command, the routing of clicks, and a task that follows each fight."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

import discord
from discord import app_commands

from upperhand.bot.clicks import Click
from upperhand.bot.controls import Address, fitted
from upperhand.bot.fights import Fight, Fights
from upperhand.bot.permissions import check_access, check_permissions
from upperhand.bot.tables import Table
from upperhand.client import AsyncClient, ClientError
from upperhand.formats.telling.escaping import escape_markdown
from upperhand.schemas import limits
from upperhand.schemas.errors import Forbidden, Refusal, TooLarge, WrongMoment
from upperhand.schemas.setup.setups import Setup

REFUSAL_CHARS = 450

log = logging.getLogger(__name__)


class Bot(discord.Client):
    """It needs no privileged intent, and reads no message."""

    def __init__(self, url: str, key: str, fights: Fights) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self._url, self._owner, self._fights = url, AsyncClient(url, key), fights
        self._tables: dict[int, tuple[Table, asyncio.Task[None]]] = {}
        self._commands = app_commands.CommandTree(self)

        @self._commands.command(description="Start a fight in this channel, as its GM")
        @app_commands.describe(setup="A set-up file, in YAML or JSON")
        @app_commands.default_permissions(manage_messages=True)
        @app_commands.guild_only()
        async def fight(interaction: discord.Interaction, setup: discord.Attachment) -> None:
            await interaction.response.defer(ephemeral=True)
            async with _telling_refusals(interaction):
                await self._start_fight(interaction, setup)

    async def setup_hook(self) -> None:
        await self._commands.sync()
        for channel in self._fights.by_channel:
            self._sit(channel)

    async def on_ready(self) -> None:
        log.info("Ready as %s, with %d fights under way.", self.user, len(self._tables))

    async def close(self) -> None:
        for _, following in list(self._tables.values()):
            following.cancel()
        await self._owner.close()
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is not discord.InteractionType.component:
            return
        # Discord allows 3 s for this, and 15 minutes for the rest.
        await interaction.response.defer()
        data: Mapping[str, Any] = interaction.data or {}
        address = Address.parse(data["custom_id"])
        async with _telling_refusals(interaction):
            channel = interaction.channel_id or 0
            fight = self._fights.by_channel.get(channel)
            if fight is None or fight.contest != address.contest:
                raise WrongMoment("That fight is no longer played here.")
            check_permissions(interaction)
            table, following = self._tables[channel]
            if following.done():
                await check_access(table.channel)
                # Another click may have resumed or replaced the fight meanwhile.
                if self._tables.get(channel) == (table, following):
                    table = self._sit(channel)
            await Click(table, interaction, address).answer(data.get("values"))

    async def _start_fight(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        channel, gm = interaction.channel_id or 0, interaction.user.id
        current = self._fights.by_channel.get(channel)
        if current and current.gm != gm and not interaction.permissions.manage_channels:
            raise Forbidden("Another GM's fight is under way here. Let them end it, or use another channel.")
        if file.size > limits.BODY_BYTES:
            raise TooLarge(f"A set-up file has at most {limits.BODY_BYTES:,} bytes.")
        check_permissions(interaction)
        await check_access(self.get_partial_messageable(channel))
        contest = await self._owner.start(await self._owner.post("/v1/setups/read", await file.read(), Setup))
        replaced = self._tables.get(channel)
        self._fights.by_channel[channel] = Fight(contest=contest.id, gm=gm)
        self._fights.save()
        self._sit(channel)
        if replaced:
            replaced[1].cancel()
            await replaced[0].remove_panel()
        lines = [f"You are the GM of contest {contest.id}.", *contest.warnings]
        await interaction.followup.send(fitted(map(escape_markdown, lines)), ephemeral=True)

    def _sit(self, channel: int) -> Table:
        fights, place = self._fights, self.get_partial_messageable(channel)
        table = Table(
            fights.by_channel[channel],
            place,
            self._owner,
            lambda key: AsyncClient(self._url, key),
            fights.save,
        )

        async def follow() -> None:
            if await table.follow() and fights.by_channel.get(channel) is table.fight:
                del fights.by_channel[channel], self._tables[channel]
                fights.save()

        self._tables[channel] = table, asyncio.create_task(follow())
        return table


@asynccontextmanager
async def _telling_refusals(interaction: discord.Interaction) -> AsyncIterator[None]:
    """To the one who asked, alone."""
    try:
        yield
    except Refusal as refusal:
        is_late = refusal.code == "stale_version"
        text = "The fight has moved on. Use the newest buttons." if is_late else refusal.detail
    except ClientError as error:
        # It names the server's address, which is no business of the channel's.
        log.warning("A request failed: %s", error)
        text = "The Upperhand server does not answer. Try again soon."
    else:
        return
    await interaction.followup.send(escape_markdown(text[:REFUSAL_CHARS]), ephemeral=True)
