"""Other processes that play chunks of a local job, since threads cannot pack side by side.

They are started as programs, and not by `multiprocessing`, which would run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any

import msgspec

from upperhand.analysis.planning.cursor import Cursor
from upperhand.analysis.planning.plans import JobPlan, Stage
from upperhand.jobs.warmup import warm_up

if TYPE_CHECKING:
    from upperhand.jobs.play import Played

# A count as its type and its bytes, which is many times as fast as to pickle it.
_Sent = tuple[type, bytes]


class PlayingProcess:
    """One thread uses it at a time. It ends with the process that started it."""

    def __init__(self) -> None:
        self._stages_sent = 0
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    def take_on(self, plan: JobPlan[Any, Any]) -> None:
        """Returns once it is ready to play."""
        self._ask(plan)

    def play(self, past: list[list[Any]], start: int, end: int, seconds: float, earlier: Any) -> "Played":
        """A chunk of the stage that follows those whose counts are `past`."""
        news = [list(map(_sent, counts)) for counts in past[self._stages_sent :]]
        self._stages_sent = len(past)
        answer: tuple[Played, dict[int, _Sent]] = self._ask((news, start, end, seconds, earlier))
        return replace(answer[0], counts={cell: _received(count) for cell, count in answer[1].items()})

    def end(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()

    def _ask(self, question: object) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        _write(self._process.stdin, question)
        return pickle.load(self._process.stdout)


def _write(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _sent(count: Any) -> _Sent:
    return type(count), msgspec.msgpack.encode(count)


def _received(count: _Sent) -> Any:
    return msgspec.msgpack.decode(count[1], type=count[0])


def _serve(questions: IO[bytes], answers: IO[bytes]) -> None:
    warm_up(may_compile=False)
    from upperhand.jobs.play import play

    cursor = Cursor(pickle.load(questions))
    _write(answers, None)
    while True:
        news, start, end, seconds, earlier = pickle.load(questions)
        past = {index: list(map(_received, counts)) for index, counts in enumerate(news, cursor.index)}
        stage = cursor.go_to(cursor.index + len(past), lambda index, _, past=past: past[index])  # type: ignore[misc]
        assert isinstance(stage, Stage)
        played = play(stage, start, end, seconds, earlier=earlier)
        counts = {cell: _sent(count) for cell, count in played.counts.items()}
        _write(answers, (replace(played, counts={}), counts))


if __name__ == "__main__":
    _serve(sys.stdin.buffer, sys.stdout.buffer)
