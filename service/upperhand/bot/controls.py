"""Buttons and menus that carry all that they mean, so that they still work after a restart."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import discord

MENU_OPTIONS = 25
# In a menu of several pages, what is chosen stays in view and must leave room for the rest.
MOST_PICKS_OF_MANY = 20
MORE = "more"
LABEL_CHARS = 80
MESSAGE_CHARS = 2_000

Picks = Mapping[str, Sequence[str]]


class Address(NamedTuple):
    """A control's `custom_id`. It answers entry `due` of `awaiting` at `version`. A menu shows a `page`."""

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
        # Clicks are routed by their address, so discord.py need not keep this view.
        self.stop()

    def button(self, verb: str, label: str, *, is_main: bool = False) -> None:
        style = discord.ButtonStyle.primary if is_main else discord.ButtonStyle.secondary
        id_ = str(self._address._replace(verb=verb))
        self.add_item(discord.ui.Button(label=label, style=style, custom_id=id_))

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
        most = min(most, len(options) if len(options) <= MENU_OPTIONS else MOST_PICKS_OF_MANY)
        chosen = [value for value in self._picks.get(verb, ()) if value in options]
        if verb not in self._picks or len(chosen) < least:
            chosen = [value for value in usual if value in options]
        chosen, shown = chosen[:most], dict(options)
        page = self._address.page if verb == self._address.verb else 0
        if len(options) > MENU_OPTIONS:
            room, others = MENU_OPTIONS - len(chosen) - 1, [each for each in options if each not in chosen]
            start = page * room % len(others)
            values = chosen + (others[start:] + others[:start])[:room]
            shown = {value: options[value] for value in values} | {MORE: "More…"}
        listed = [
            discord.SelectOption(label=label[:LABEL_CHARS], value=value, default=value in chosen)
            for value, label in shown.items()
        ]
        id_ = str(self._address._replace(verb=verb, page=page))
        self.add_item(
            discord.ui.Select(
                custom_id=id_, placeholder=hint, options=listed, min_values=least, max_values=most
            )
        )
        return chosen


def after_click(
    message: discord.Message, address: Address, values: Sequence[str] | None
) -> tuple[Address, dict[str, Sequence[str]]]:
    """The page to show, and what the message's menus hold once the one at `address` has these `values`."""
    picks = _picks_in(message)
    if values is not None and list(values) != [MORE]:
        picks[address.verb] = [value for value in values if value != MORE]
    return address._replace(page=address.page + (MORE in (values or ()))), picks


def _picks_in(message: discord.Message) -> dict[str, Sequence[str]]:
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
