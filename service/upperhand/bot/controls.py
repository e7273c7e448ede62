"""Buttons and menus that carry all that they mean, so that they still work after a restart."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import discord

MENU_OPTIONS = 25
LABEL_CHARS = 80
MESSAGE_CHARS = 2_000

Picks = Mapping[str, Sequence[str]]


class Address(NamedTuple):
    """A control's `custom_id`. It answers entry `due` of `awaiting` at `version`. Menus show a `page`."""

    verb: str
    contest: str
    version: int = 0
    due: int = 0
    page: int = 0

    def __str__(self) -> str:
        return ":".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self:
        verb, contest, *numbers = text.split(":")
        return cls(verb, contest, *map(int, numbers))


class Controls(discord.ui.View):
    """The controls of one message. `picks` are the values chosen so far, by menu."""

    def __init__(self, address: Address, picks: Picks | None = None) -> None:
        super().__init__(timeout=None)
        self._address, self._picks = address, picks or {}
        self.has_more = False
        # Clicks are routed by their address, so discord.py need not keep this view.
        self.stop()

    def button(self, verb: str, label: str, *, is_main: bool = False) -> None:
        style = discord.ButtonStyle.primary if is_main else discord.ButtonStyle.secondary
        self.add_item(discord.ui.Button(label=label, style=style, custom_id=self._id(verb)))

    def menu(
        self,
        verb: str,
        hint: str,
        options: Mapping[str, str],
        usual: Iterable[str] = (),
        *,
        least: int = 1,
        most: int = 1,
    ) -> list[str]:
        """Add a menu of labels by value, and return the values that it shows as chosen."""
        chosen = [value for value in self._picks.get(verb, ()) if value in options]
        if verb not in self._picks or len(chosen) < least:
            chosen = [value for value in usual if value in options]
        chosen = chosen[: min(most, MENU_OPTIONS)]
        shown = self._page_of(list(options), chosen)
        listed = [
            discord.SelectOption(label=options[value][:LABEL_CHARS], value=value, default=value in chosen)
            for value in shown
        ]
        self.add_item(
            discord.ui.Select(
                custom_id=self._id(verb),
                placeholder=hint,
                options=listed,
                min_values=least,
                max_values=min(most, len(shown)),
            )
        )
        return chosen

    def _page_of(self, values: list[str], chosen: list[str]) -> list[str]:
        if len(values) <= MENU_OPTIONS:
            return values
        self.has_more = True
        room, others = MENU_OPTIONS - len(chosen), [value for value in values if value not in chosen]
        start = self._address.page * room % len(others)
        return chosen + (others[start:] + others[:start])[:room]

    def _id(self, verb: str) -> str:
        return str(self._address._replace(verb=verb))


def picks_in(message: discord.Message) -> dict[str, Sequence[str]]:
    """What a message's menus show as chosen."""
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    return {
        Address.parse(menu.custom_id).verb: [option.value for option in menu.options if option.default]
        for row in rows
        for menu in row.children
        if isinstance(menu, discord.SelectMenu)
    }


def fitted(lines: Iterable[str]) -> str:
    """As many whole lines as one message holds. Discord counts an emoji as two characters."""
    text = ""
    for line in lines:
        if len(f"{text}{line}\n…".encode("utf-16-le")) > 2 * MESSAGE_CHARS:
            return f"{text}…"
        text += f"{line}\n"
    return text.rstrip()
