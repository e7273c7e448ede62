"""Who has a share: each token, each contest's spectators, each contest, each key and each workspace."""

from dataclasses import dataclass

from upperhand.schemas.access import Caller
from upperhand.store.core import settings
from upperhand.store.core.settings import Setting

WORKSPACE_PERCENT = 50
CONTEST_PERCENT = 35
SPECTATORS_PERCENT = 25
TOKEN_PERCENT = 15


@dataclass(frozen=True, eq=False)
class Level:
    """A kind of holder. `who` begins a sentence that says what it may have."""

    who: str
    setting: Setting
    usual_percent: int

    @property
    def percent(self) -> int:
        return self.setting.value_or(self.usual_percent)

    def part_of(self, whole: int) -> int:
        return whole * self.percent // 100


TOKEN = Level("one token", settings.TOKEN_PERCENT, TOKEN_PERCENT)
SPECTATORS = Level("one contest's spectators", settings.SPECTATORS_PERCENT, SPECTATORS_PERCENT)
CONTEST = Level("one contest's tokens", settings.CONTEST_PERCENT, CONTEST_PERCENT)
KEY = Level("one key", settings.CONTEST_PERCENT, CONTEST_PERCENT)
WORKSPACE = Level("one workspace", settings.WORKSPACE_PERCENT, WORKSPACE_PERCENT)
LEVELS = (TOKEN, SPECTATORS, CONTEST, KEY, WORKSPACE)

Holder = tuple[Level, str]
# All whose shares a request draws on, the narrowest first.
Holders = tuple[Holder, ...]


def holders_of(caller: Caller, contest_id: str | None = None) -> Holders:
    """A key has a share for each contest and one for all else, so its bulk work leaves its tables alone."""
    workspace = WORKSPACE, caller.workspace
    if caller.contest is None:
        return (KEY, f"{caller.id}/{contest_id}"), workspace
    audience = [(SPECTATORS, caller.contest)] if caller.role == "spectator" else []
    return (TOKEN, caller.id), *audience, (CONTEST, caller.contest), workspace
