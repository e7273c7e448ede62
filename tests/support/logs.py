"""Exported logs as JSON: making, forging and auditing them, hashed here as the API's contract describes."""

import hashlib
import json

import msgspec
import rfc8785

from upperhand.history.audit import audit
from upperhand.history.exports import open_log
from upperhand.history.findings import findings


def rehashed(log):
    """The log with its chain made anew, as a forger would."""
    previous, events = "", []
    for event in log["events"]:
        stored = {name: value for name, value in event.items() if name not in ("hash", "text")}
        previous = hashlib.sha256(previous.encode() + rfc8785.dumps(stored)).hexdigest()
        events.append(stored | {"hash": previous})
    return log | {"events": events}


def log_of(events):
    """An export of the rules' own events."""
    plain = json.loads(msgspec.json.encode(events))
    return rehashed({"format_version": 1, "rules_version": 1, "events": plain})


def verified(log):
    return findings(audit(open_log(log if isinstance(log, bytes) else json.dumps(log).encode())))


def first_of(log, kind):
    return next(event for event in log["events"] if event["type"] == kind)


def crowd_of_experts():
    """As many contestants and skills as a contest may have, so that an undo is as large as it can be."""
    sheet = {"count": 128, "skills": {f"Skill {n}": 1 for n in range(100)}}
    return {"sides": [{"contestants": [sheet]}] * 2}
