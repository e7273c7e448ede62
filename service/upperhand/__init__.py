"""An event-sourced contest server for tabletop role-playing.

    import upperhand

    result = upperhand.simulate("examples/duel.json", trials=10_000, seed=7)
    print(result.sides[0].wins)

`simulate`, `batch`, `balance`, `weigh`, `coach`, `propose`, `read_roster`, `start` and `verify` need no
server. `Client` and `AsyncClient` talk to one. Each name is imported when it is first used.
"""

import importlib
import pkgutil
from typing import TYPE_CHECKING

# In a checkout the package lies in three folders.
__path__[:] = pkgutil.extend_path(__path__, __name__)

if TYPE_CHECKING:
    from upperhand.client import AsyncClient, Client, JobFailed, ServerError, Unreachable
    from upperhand.inprocess.contests import LocalContest, start, verify
    from upperhand.inprocess.errors import SetupWarning
    from upperhand.inprocess.functions import balance, batch, coach, propose, simulate, weigh
    from upperhand.inprocess.results import (
        Balanced,
        Batched,
        Coached,
        Proposed,
        Simulated,
        SimulatedAdventure,
        Weighed,
    )
    from upperhand.inprocess.rosters import ReadRoster, read_roster
    from upperhand.schemas.errors import (
        Forbidden,
        Invalid,
        NotFound,
        Refusal,
        TooLarge,
        TooOften,
        Unauthorized,
        Unavailable,
        Unreadable,
        WrongMoment,
    )
    from upperhand.schemas.setup.adventures import Adventure
    from upperhand.schemas.setup.setups import Contestant, Setup, Side, Tactics
    from upperhand.schemas.setup.sheets import Aid, Attack, Condition, Sheet
    from upperhand.schemas.setup.worlds import World

__all__ = [
    "Adventure", "Aid", "AsyncClient", "Attack", "Balanced", "Batched", "Client", "Coached", "Condition",
    "Contestant", "Forbidden", "Invalid", "JobFailed", "LocalContest", "NotFound", "Proposed", "ReadRoster",
    "Refusal", "ServerError", "Setup", "SetupWarning", "Sheet", "Side", "Simulated", "SimulatedAdventure",
    "Tactics", "TooLarge", "TooOften", "Unauthorized", "Unavailable", "Unreachable", "Unreadable", "Weighed",
    "World", "WrongMoment", "balance", "batch", "coach", "propose", "read_roster", "simulate", "start",
    "verify", "weigh",
]  # fmt: skip

_HOMES = {
    "client": "AsyncClient Client JobFailed ServerError Unreachable",
    "inprocess.contests": "LocalContest start verify",
    "inprocess.errors": "SetupWarning",
    "inprocess.results": "Balanced Batched Coached Proposed Simulated SimulatedAdventure Weighed",
    "inprocess.rosters": "ReadRoster read_roster",
    "inprocess.functions": "balance batch coach propose simulate weigh",
    "schemas.setup.adventures": "Adventure",
    "schemas.errors": "Forbidden Invalid NotFound Refusal TooLarge TooOften "
    "Unauthorized Unavailable Unreadable WrongMoment",
    "schemas.setup.setups": "Contestant Setup Side Tactics",
    "schemas.setup.sheets": "Aid Attack Condition Sheet",
    "schemas.setup.worlds": "World",
}

# Hidden from type checkers, which would take any name for one of ours.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(importlib.import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
