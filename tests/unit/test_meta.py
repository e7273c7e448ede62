"""A tabletop's own data, on a contest and on its contestants."""

import hashlib
import json

import pytest
import rfc8785

import upperhand
from upperhand.schemas.errors import Invalid

ODD = {"x": 1.0, "y": 1e-7, "z": -0.0, "n": 2**53 - 1, "": None, "\uff01": [True, {}], "\U0001f3b2": "\x7f\n"}
SHEETS = {
    "dice": {},
    "cards": {},
    "d20": {"hp": 9, "ac": 10, "attacks": [{"name": "Club", "to_hit": 1, "damage": 1}]},
}


def started(ruleset="dice", meta=ODD):
    sides = [{"contestants": [SHEETS[ruleset] | {"meta": meta}]}, {"contestants": [SHEETS[ruleset]]}]
    return upperhand.start({"ruleset": ruleset, "sides": sides, "meta": {"map": 1.5}})


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("ruleset", SHEETS)
def test_meta_is_replaced_undone_and_hashed_as_the_rfc_says(ruleset):
    contest = started(ruleset)
    assert (contest.state.meta, contest.state.contestants[0].meta) == ({"map": 1.5}, ODD)
    assert contest.send({"type": "adjust", "meta": {"zoom": 2.0}}).state.meta == {"zoom": 2}
    assert contest.send({"type": "adjust", "actor": "c1", "meta": {}}).state.contestants[0].meta == {}
    assert contest.send({"type": "undo"}).state.contestants[0].meta == ODD
    assert contest.send({"type": "undo"}).state.meta == {"map": 1.5}
    log, previous = json.loads(contest.export()), ""
    for event in log["events"]:
        content = rfc8785.dumps({key: value for key, value in event.items() if key != "hash"})
        previous = hashlib.sha256(previous.encode() + content).hexdigest()
        assert event["hash"] == previous
    # As JavaScript saves it, with 1 for 1.0.
    upperhand.verify(rfc8785.dumps(log))


@pytest.mark.parametrize(
    ("meta", "cause"),
    [
        ({"id": 2**53}, "meta.id: JSON keeps numbers exact"),
        ({"at": [-1e20]}, r"meta.at\[0\]: JSON keeps numbers exact"),
        ({"text": "x" * 2048}, "the limit is 2,048"),
        ({"a": [[[[[[[[]]]]]]]]}, "at most 8 levels"),
    ],
)
def test_meta_that_could_not_be_kept_is_refused(meta, cause):
    with pytest.raises(Invalid, match=cause):
        started(meta=meta)
    for whose in ({}, {"actor": "c1"}):
        with pytest.raises(Invalid, match=cause):
            started().send({"type": "adjust", "meta": meta, **whose})
