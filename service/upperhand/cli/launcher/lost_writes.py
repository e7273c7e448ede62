"""Noticing that Redis's append-only file has been cut short. Redis loads what is left, and carries on."""

import json
from contextlib import suppress
from pathlib import Path


class Lengths:
    """How long each append-only file has been, noted in a file beside them."""

    def __init__(self, folder: Path, note: Path) -> None:
        self._folder, self._note = folder, note
        self._noted: dict[str, int] = {}
        with suppress(OSError, ValueError, TypeError):
            self._noted = dict(json.loads(note.read_bytes()))
        # Redis itself cuts off a command that is only half there.
        self._before = {name: max(size, self._noted.get(name, 0)) for name, size in self._measure().items()}

    def warning(self) -> str | None:
        """For use once Redis has loaded the files, and before anything more is written."""
        lost = sum(max(0, self._before.get(name, 0) - size) for name, size in self._measure().items())
        if not lost:
            return None
        return (
            f"DATA MAY BE LOST. The append-only file in {self._folder} was cut short, by at least {lost:,} "
            "bytes, so the latest events may be missing. After a power cut that may be only a write that "
            "was never acknowledged. Check your latest contests, and restore a backup if they are not whole."
        )

    def note(self) -> None:
        with suppress(OSError):
            if (lengths := self._measure()) != self._noted:
                draft = self._note.with_suffix(".new")
                draft.write_text(json.dumps(lengths))
                draft.replace(self._note)
                self._noted = lengths

    def _measure(self) -> dict[str, int]:
        return {file.name: file.stat().st_size for file in self._folder.glob("appendonlydir/*.incr.aof")}
