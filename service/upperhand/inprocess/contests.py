"""A contest played in this process, and the audit of a log."""

import secrets
from collections.abc import Mapping
from typing import Any

import msgspec

from upperhand.formats.reading.decoding import convert
from upperhand.formats.telling.sentences import as_logged
from upperhand.formats.telling.transcripts import Transcript
from upperhand.history import exports
from upperhand.history.audit import audit
from upperhand.history.chain import seal
from upperhand.history.standing import Standing
from upperhand.inprocess.drawing import ROWS_DRAWN, Row, page, table
from upperhand.inprocess.hashes import vouched_findings
from upperhand.inprocess.sources import Fields, FilePath, Source, file_bytes, plain, subject_of, warn
from upperhand.rules import decide
from upperhand.rules.luck.chance import Chance, secret_for_seed
from upperhand.rules.meaning.commands import command_as_meant
from upperhand.rules.meaning.setups import as_meant, texts_of
from upperhand.rules.notices.steps import step_warnings
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import warnings_for
from upperhand.rules.view import state_of
from upperhand.schemas import limits
from upperhand.schemas.commands import Command, End, Reopen, Undo
from upperhand.schemas.errors import Invalid, TooLarge, WrongMoment
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.history import TranscriptFormat, Verification
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import State, Step
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup
from upperhand.store.core.names import now

LOG_BYTES = 2**30


class LocalContest:
    """Takes the commands of the API, as the GM. With the same seed it rolls what a server would."""

    id = "local"

    def __init__(self, setup: Setup) -> None:
        setup, choices = as_meant(setup)
        resolved = resolve(setup)
        self.choices = texts_of(choices)
        self.warnings = warnings_for(setup, resolved)
        self._secret = secrets.token_hex(32) if setup.seed is None else secret_for_seed(setup.seed)
        self._log: list[Event] = []
        # The state before each step that still stands, by version. States share what did not change.
        self._undoable: dict[int, Contest] = {}
        events, self._contest = decide.start(resolved, Chance(self._secret))
        self._keep(events)

    @property
    def state(self) -> State:
        return state_of(self._contest, self.id)

    def send(self, command: Fields) -> Step:
        """Carry out one command, such as `{"type": "act", "actor": "c1"}`. A refused one changes nothing."""
        read: Command = convert(plain(command), Command)
        contest, secret = self._contest, self._secret
        if read.expected_version not in (None, contest.version):
            detail = f"the contest is at version {contest.version}, not {read.expected_version}"
            raise WrongMoment(detail, field="expected_version", code="stale_version")
        earlier = self._undoable.get(contest.undo_to) if isinstance(read, Undo | Reopen) else None
        if isinstance(read, Reopen):
            # The ending revealed the secret, and with it every roll to come.
            secret = secrets.token_hex(32)
        read, choices = command_as_meant(contest, read)
        events, contest = decide.decide(contest, read, Chance(secret), earlier)
        if contest.version >= limits.EVENTS_PER_CONTEST and not isinstance(read, End):
            detail = f"a contest holds at most {limits.EVENTS_PER_CONTEST:,} events; send `end`"
            raise WrongMoment(detail, code="contest_full")
        if earlier:
            del self._undoable[earlier.version]
        else:
            self._undoable[self._contest.version] = self._contest
        self._contest, self._secret = contest, secret
        self._keep(events)
        return Step(
            id=self.id,
            version=contest.version,
            events=as_logged(events, contest),
            state=self.state,
            warnings=step_warnings(contest, events[0]),
            choices=choices,
        )

    def events(self, after: int = 0) -> list[Event]:
        """The events after that `seq`, each with its sentence in `text`."""
        return as_logged(self._log[max(after, 0) :], self._contest)

    def rows(self) -> list[Row]:
        return [
            {"seq": each.seq, "round": each.round, "type": each.__struct_config__.tag, "text": each.text}
            for each in self.events()
        ]

    def transcript(self, format: TranscriptFormat = "text") -> str:
        return Transcript(format, Standing().follow(self._log).stands).tell(self.events())

    def export(self) -> bytes:
        """The log, for `verify`, `upperhand replay` or a server's import."""
        opening = exports.opening(self.id, self._contest.setup.rules_version)
        return opening + exports.SEPARATOR.join(map(msgspec.json.encode, self._log)) + exports.CLOSING

    def _keep(self, events: list[Event]) -> None:
        seal(events, (self._log[-1].hash or "") if self._log else "", now(), "owner")
        self._log += events

    def _repr_html_(self) -> str:
        state = self.state
        text = f"{state.name or 'Contest'}: {state.status}, in round {state.round}."
        return page(text, self.warnings, table(self.rows()[-ROWS_DRAWN:], "seq", "round", "text"))


def start(setup: Source, **fields: Any) -> LocalContest:
    """Start a contest in this process, from a path, a dict or a struct. `fields` replace its own.

    contest = upperhand.start("examples/duel.json")
    step = contest.send({"type": "auto", "until": "contest"})
    """
    written = subject_of(setup, Setup)
    if isinstance(written, Adventure):
        raise Invalid("this is an adventure, and a contest is one of its scenes; give a set-up")
    contest = LocalContest(convert(plain(written) | plain(fields), Setup) if fields else written)
    warn(contest.warnings)
    return contest


def verify(
    log: FilePath | bytes | Mapping[str, Any], *, head: str | None = None, seen: str | None = None
) -> Verification:
    """Audit an exported log, or raise `Invalid` with the first event that is wrong.

    `head` is the hash that its last event must have, and `seen` one that any of them must.

    upperhand.verify("contest.json").rolls_checked
    """
    data = msgspec.json.encode(log) if isinstance(log, Mapping) else file_bytes(log, LOG_BYTES)
    if len(data) > LOG_BYTES:
        raise TooLarge(f"the file is over {LOG_BYTES:,} bytes, which no export is; check its name")
    head, seen = (each and each.strip().lower() for each in (head, seen))
    return vouched_findings(audit(exports.open_log(data)), head, seen)[0]
