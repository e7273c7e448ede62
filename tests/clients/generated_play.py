"""Run beside the package `generated`, which openapi-python-client made. It prints what it was told."""

import json
import sys
from pathlib import Path

from generated import AuthenticatedClient, models
from generated.api.contests import create_contest, send_command
from generated.api.rosters import import_roster
from generated.types import UNSET, File

COMMANDS = {
    "initiative": lambda due: models.RollInitiative(type_=models.RollInitiativeType.INITIATIVE),
    "act": lambda due: models.Act(type_=models.ActType.ACT, actor=due.contestant, target=due.targets[0]),
    "push": lambda due: models.Push(type_=models.PushType.PUSH, actor=due.contestant, points=0),
    "react": lambda due: models.React(
        type_=models.ReactType.REACT, actor=due.contestant, use=True if due.ability else UNSET
    ),
}


def play(client, setup):
    step = create_contest.sync(client=client, body=models.Setup.from_dict(json.loads(setup)))
    events = list(step.events)
    while step.state.awaiting:
        due = step.state.awaiting[0]
        step = send_command.sync(step.id, client=client, body=COMMANDS[due.command](due))
        assert isinstance(step, models.Step), step
        events += step.events
    return {"state": step.state.to_dict(), "events": [event.to_dict() for event in events]}


def upload(client, path):
    with Path(path).open("rb") as roster:
        return import_roster.sync(client=client, body=File(roster)).to_dict()


if __name__ == "__main__":
    url, key, job, given = sys.argv[1:]
    with AuthenticatedClient(url, key, httpx_args={"trust_env": False}) as made:
        print(json.dumps({"play": play, "upload": upload}[job](made, given)))
