"""One channel's fight on the server: who may see and send what, and the telling of its events."""

import asyncio
import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import discord

from upperhand.bot.fights import Fight
from upperhand.bot.panel import panel
from upperhand.client import AsyncClient, ClientError
from upperhand.client.wire import POLL_SECONDS, path_of
from upperhand.formats.telling.escaping import escape_markdown
from upperhand.schemas.access import IssuedToken
from upperhand.schemas.base import Page
from upperhand.schemas.errors import Forbidden, NotFound, Refusal
from upperhand.schemas.play.feeds import Post
from upperhand.schemas.play.state import State

EVENTS_PER_PAGE = 100
PAUSE_SECONDS = 2
LONGEST_PAUSE_SECONDS = 300
NONCE_CHARS = 25
REFUSED = (400, 401, 403)

log = logging.getLogger(__name__)


class Table:
    """The GM uses the `owner`'s key, and everyone else a token, so the server decides what they may do."""

    def __init__(
        self,
        fight: Fight,
        channel: discord.PartialMessageable,
        owner: AsyncClient,
        connect: Callable[[str], AsyncClient],
        save: Callable[[], None],
    ) -> None:
        self.fight, self.channel, self.save = fight, channel, save
        self._owner, self._connect = owner, connect
        self._path = path_of("/v1/contests", fight.contest)
        self._clients: dict[tuple[str, ...], AsyncClient] = {}
        self._shown = 0
        self._turn = asyncio.Lock()

    async def state_for(self, user: int | None, at: int | None = None) -> State:
        return await (await self._client_of(user)).get(self._path, State, at=at)

    async def send(self, user: int, command: dict[str, Any]) -> None:
        if user != self.fight.gm and not self.fight.played_by(user):
            raise Forbidden("You play nobody in this fight. Press Claim a character first.")
        await (await self._client_of(user)).request("POST", f"{self._path}/commands", command)

    async def follow(self) -> bool:
        """Tell the channel what a spectator may see. Returns whether the fight is over, or gone.

        It is not if Discord or the server refuses the bot, which asking again would not change.
        """
        pause = PAUSE_SECONDS
        try:
            while True:
                try:
                    if await self._catch_up():
                        return True
                    pause = PAUSE_SECONDS
                except discord.NotFound:
                    return True
                except NotFound as refusal:
                    with suppress(discord.HTTPException):
                        await self.channel.send(escape_markdown(f"The fight is gone: {refusal.detail}"))
                    return True
                except Exception as error:
                    if isinstance(error, discord.HTTPException | Refusal) and error.status in REFUSED:
                        log.warning("Channel %d waits for a click: %s", self.channel.id, error)
                        return False
                    is_foreseen = isinstance(error, ClientError | Refusal | discord.HTTPException | OSError)
                    log.warning("Channel %d is behind: %s", self.channel.id, error, exc_info=not is_foreseen)
                    await asyncio.sleep(pause)
                    pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
        finally:
            while self._clients:
                await self._clients.popitem()[1].close()

    async def show_panel(self) -> State:
        """Put a new panel below all else, if the channel has been told of all that leads to it."""
        async with self._turn:
            state = await self.state_for(None)
            if state.version != self.fight.after:
                return state
            await self.remove_panel()
            if state.awaiting:
                text, controls, awaited = panel(self.fight, state)
                users = [discord.Object(user) for user in awaited]
                mentions = discord.AllowedMentions(everyone=False, roles=False, users=users)
                self.fight.panel = (
                    await self.channel.send(text, view=controls, allowed_mentions=mentions)
                ).id
                self.save()
            self._shown = state.version
            return state

    async def remove_panel(self) -> None:
        if self.fight.panel:
            with suppress(discord.NotFound):
                await self.channel.get_partial_message(self.fight.panel).delete()
            self.fight.panel = None

    async def _catch_up(self) -> bool:
        """Whether the fight is over, and told."""
        spectator, after = await self._client_of(None), self.fight.after
        wait = POLL_SECONDS if after and after == self._shown else 0
        query = {"format": "markdown", "after": after, "limit": EVENTS_PER_PAGE, "wait": wait}
        page = await spectator.get(f"{self._path}/posts", Page[Post], **query)
        for post in page.items:
            await self.channel.send(post.content, nonce=self._nonce(post))
        if page.items:
            self.fight.after = page.items[-1].seq
            self.save()
        if page.next or self._shown == self.fight.after:
            return False
        state = await self.show_panel()
        return state.status == "ended" and state.version == self.fight.after

    def _nonce(self, post: Post) -> str:
        """Discord drops a message whose nonce it has just seen, such as one sent right before a crash."""
        named = f"{self.fight.contest} {post.seq} {post.content}"
        return hashlib.sha256(named.encode()).hexdigest()[:NONCE_CHARS]

    async def _client_of(self, user: int | None) -> AsyncClient:
        if user == self.fight.gm:
            return self._owner
        played = tuple(self.fight.played_by(user)) if user else ()
        if played not in self._clients:
            role = "player" if played else "spectator"
            wanted = {"role": role, "contestants": played, "read_only": not played, "name": "Discord"}
            issued = await self._owner.post(f"{self._path}/tokens", wanted, IssuedToken)
            self._clients.setdefault(played, self._connect(issued.token))
        return self._clients[played]
