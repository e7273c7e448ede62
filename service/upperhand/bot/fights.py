"""What the bot must know after a restart: each channel's fight. The rest is on the server."""

import os
from pathlib import Path

import msgspec

from upperhand.schemas.errors import Unreadable


class Fight(msgspec.Struct, kw_only=True):
    """`gm` and the values of `claims` are Discord users. The channel has been told the events to `after`.

    `panel` is the message that shows what is awaited.
    """

    contest: str
    gm: int
    after: int = 0
    panel: int | None = None
    claims: dict[str, int] = {}

    def played_by(self, user: int) -> list[str]:
        return sorted(contestant for contestant, player in self.claims.items() if player == user)


class Fights:
    """The fights by channel, in a file that holds no key."""

    def __init__(self, file: Path) -> None:
        self._file = file
        try:
            saved = file.read_bytes() if file.exists() else b"{}"
            self.by_channel = msgspec.json.decode(saved, type=dict[int, Fight])
        except msgspec.DecodeError as error:
            raise Unreadable(f"{file} is not the bot's file of fights ({error}); name another") from error

    def save(self) -> None:
        """All or nothing, whenever the process dies."""
        draft = self._file.with_name(f"{self._file.name}.new")
        draft.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with draft.open("wb") as written:
            written.write(msgspec.json.encode(self.by_channel))
            written.flush()
            os.fsync(written.fileno())
        draft.replace(self._file)
