"""The audit accepts every log that the rules can give, and names the first event of any other."""

import json
import random
from copy import deepcopy

import msgspec
import pytest

from tests.support.contests import example
from tests.support.generate import any_game, any_setup, resolved, states_after
from tests.support.logs import first_of, log_of, rehashed, verified
from tests.support.simulations import stalemate
from upperhand.history import exports
from upperhand.history.audit import audit
from upperhand.history.exports import BadLog, open_log
from upperhand.rules.decide import decide, fork, start
from upperhand.rules.luck.chance import Chance, commitment_to
from upperhand.rules.trial import trial_steps
from upperhand.schemas.commands import Auto, Command, End
from upperhand.schemas.errors import Invalid, Refusal, TooLarge

SECRET = "5" * 64


def unseeded_game(rng):
    """A generated game whose log holds no seed, so that its rolls are a secret until it ends."""
    _, events = any_game(rng, any_setup(rng) | {"seed": rng.randrange(2**32)})
    events[0].setup = msgspec.structs.replace(events[0].setup, seed=None)
    return events


def played(name, /, *commands, **changes):
    chance = Chance(SECRET)
    events, contest = start(resolved(example(name, **changes)), chance)
    states = {}
    for command in commands:
        states[contest.version] = contest
        more, contest = decide(
            contest, msgspec.convert(command, Command), chance, states.get(contest.undo_to)
        )
        events += more
    return log_of(events)


def duel(until):
    return played("duel", {"type": "auto", "until": until})


def refusal(log):
    with pytest.raises(BadLog) as caught:
        verified(log)
    assert f"event {caught.value.seq} " in caught.value.detail
    return caught.value


def leaves(node, path=()):
    members = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, value in members:
        yield (*path, key), value
        yield from leaves(value, (*path, key))


def changed(log, index, path, value):
    log = deepcopy(log)
    node = log["events"][index]
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return log


@pytest.mark.parametrize("seed", range(80))
def test_a_game_with_gm_tools_passes_and_so_do_forks_of_it_at_any_event(seed):
    rng = random.Random(seed)
    events = unseeded_game(rng)
    for generation in range(3):
        states = states_after(events)
        steps = list(audit(open_log(json.dumps(log_of(events)).encode())))
        assert [step.contest for step in steps] == [states[step.events[-1].seq - 1] for step in steps]
        assert steps[-1].contest == states[-1]
        then = rng.choice([state for state in states if not state.outcome])
        chance = Chance(f"{seed}/{generation}")
        forked, contest = fork(then, "origin", chance)
        more, _ = decide(contest, Auto(until=rng.choice(["exchange", "round", "contest"])), chance)
        events = events[: then.version] + forked + more


@pytest.mark.parametrize("seed", range(20))
def test_a_simulated_trial_passes_with_every_roll_checked(seed):
    setup = resolved(any_setup(random.Random(seed)))
    events = [event for step, _ in trial_steps(setup, seed, 3) for event in step]
    found = verified(log_of(events))
    assert (found.events, found.secret_from, found.rolls_unrevealed) == (len(events), "ending", 0)


@pytest.mark.parametrize("seed", range(12))
def test_any_changed_result_is_named_even_when_hashed_anew(seed):
    rng = random.Random(seed)
    setup = any_setup(rng) | {"seed": seed}
    _, events = any_game(rng, setup, most_commands=8)
    log = log_of(events)
    results = [
        (index, path, value)
        for index, event in enumerate(log["events"])
        for path, value in leaves(event)
        if type(value) in (int, bool) and path[0] not in ("command", "setup")
    ]
    for index, path, value in rng.sample(results, min(len(results), 15)):
        forged = changed(log, index, path, not value if isinstance(value, bool) else value + 1)
        assert refusal(rehashed(forged)).seq == index + 1, path


@pytest.mark.parametrize("seed", range(25))
def test_absurd_values_anywhere_get_a_refusal_and_never_a_crash(seed):
    rng = random.Random(seed)
    log = log_of(unseeded_game(rng)[:40])
    absurd = [None, -1, 0, 2**52, "", "é" * 500, "c99", "9999d20", [], {}, [[]], [0] * 300, True, 1.5, "face"]
    refused = 0
    for _ in range(25):
        index = rng.randrange(len(log["events"]))
        path, _ = rng.choice(list(leaves(log["events"][index])))
        try:
            verified(rehashed(changed(log, index, path, rng.choice(absurd))))
        except BadLog:
            refused += 1
    assert refused >= 15


def test_a_change_that_is_not_hashed_anew_breaks_the_chain():
    log = duel("contest")
    log["events"][4]["time"] = "2020-01-01T00:00:00Z"
    assert "event 5 breaks the chain" in refusal(log).detail


@pytest.mark.parametrize("renumber", [False, True])
def test_a_gap_is_named(renumber):
    log = duel("contest")
    del log["events"][5]
    for event in log["events"][5:]:
        event["seq"] -= renumber
    assert refusal(rehashed(log)).seq == 6


def test_the_earlier_of_two_faults_is_named():
    log = duel("contest")
    log["events"][2]["score"] += 1
    log = rehashed(log)
    log["events"][4]["round"] = "late"
    assert refusal(log).seq == 3


def test_a_log_that_stops_inside_a_step_is_refused():
    log = duel("contest")
    assert refusal(log | {"events": log["events"][:-1]}).seq == len(log["events"])


def test_nothing_may_follow_the_end():
    log = duel("contest")
    seq = len(log["events"]) + 1
    note = {"type": "note", "seq": seq, "round": 1, "step": seq, "note": "PS"}
    log["events"].append(note | {"command": {"type": "note", "text": "PS"}})
    with pytest.raises(BadLog):
        verified(rehashed(log))


def with_other_face(log):
    """The first action shows another face, and its sum is right."""
    action = first_of(log, "action")
    change = 1 if action["faces"][0] < 20 else -1
    action["faces"][0] += change
    action["parts"]["die"] += change
    action["score"] += change
    return action["seq"]


def test_another_face_is_caught_at_once_when_the_secret_is_known():
    log = duel("contest")
    seq = with_other_face(log)
    assert refusal(rehashed(log)).seq == seq


def test_another_face_is_caught_by_its_margin_when_the_secret_is_not():
    log = duel("exchange")
    seq = with_other_face(log)
    assert refusal(rehashed(log)).seq == seq + 1


def test_a_face_that_the_die_lacks_is_refused_without_the_secret():
    log = duel("exchange")
    first_of(log, "action")["faces"] = [21]
    assert "a d20 has no face 21" in refusal(rehashed(log)).detail


def test_a_target_that_the_tactics_rule_out_is_refused_without_the_secret():
    log = played("skirmish", {"type": "auto", "until": "exchange"})
    action = first_of(log, "action")
    action["target"] = action["actor"]
    assert refusal(rehashed(log)).seq == action["seq"]


@pytest.mark.parametrize("secret", [{"secret": "6" * 64}, {}])
def test_the_end_must_reveal_the_secret_that_was_committed_to(secret):
    log = duel("contest")
    del log["events"][-1]["secret"]
    log["events"][-1] |= secret
    bad = refusal(rehashed(log))
    assert (bad.seq, "committed to" in bad.detail) == (len(log["events"]), True)


def test_a_seed_must_be_the_one_that_the_commitment_came_from():
    log = duel("exchange")
    log["events"][0]["setup"]["seed"] = 7
    assert refusal(rehashed(log)).seq == 1


@pytest.mark.parametrize("change", [{"max_rounds": 10**9}, {"harms": "Luck"}, {"sides": []}, {"die": "9d20"}])
def test_the_set_up_gets_every_check_that_a_new_one_gets(change):
    log = duel("exchange")
    log["events"][0]["setup"] |= change
    assert refusal(rehashed(log)).seq == 1


def test_a_field_that_no_event_has_is_refused():
    log = duel("exchange")
    log["events"][1]["critical"] = True
    assert "event 2 is malformed: critical" in refusal(log).detail


@pytest.mark.parametrize(
    "saved",
    [
        lambda log: json.dumps(log, indent=2, sort_keys=True).replace("\n", "\r\n").encode(),
        lambda log: json.dumps(log).encode("utf-8-sig"),
        lambda log: json.dumps(log).encode("utf-16"),
        lambda log: json.dumps(json.loads(json.dumps(log), parse_int=float)).encode(),
        lambda log: json.dumps(
            log | {"events": [each | {"text": "Any."} for each in log["events"]]}
        ).encode(),
    ],
)
def test_a_file_passes_however_it_was_saved(saved):
    log = played("bridge-ambush", {"type": "auto", "until": "contest"}, name="Brücke 🌉")
    assert verified(saved(log)) == verified(log)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "unreadable"),
        (b"\xff\xfe\x00", "unreadable"),
        (b'{"format_version": 1, "events": [' + b"[" * 100_000, "unreadable"),
        (b"[]", "invalid"),
        (b'{"sides": []}', "invalid"),
        (b'{"format_version": 2, "chapters": {}}', "newer_format"),
        (b'{"format_version": 1, "rules_version": 2, "events": []}', "other_rules"),
        (b'{"format_version": 1, "rules_version": 1, "events": []}', "bad_log"),
        (b'{"format_version": 1, "rules_version": 1, "events": [7]}', "bad_log"),
        (b'{"format_version": 1, "rules_version": 1, "events": [%s1]}' % (b"1," * 1_100_000), "bad_log"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_what_is_no_export_is_refused_by_its_cause(data, code):
    with pytest.raises(Refusal) as caught:
        verified(data)
    assert caught.value.code == code


def test_the_findings_tell_table_rolls_inherited_rolls_and_the_gms_hand():
    setup, old, new = resolved(example("combat-cooking")), Chance(SECRET), Chance("new")
    events, contest = start(setup, old)
    for command in (
        {"type": "act", "actor": "Albert", "roll": 10},
        {"type": "react", "actor": "Betty"},
        {"type": "adjust", "actor": "Betty", "modifier": 2},
    ):
        more, contest = decide(contest, msgspec.convert(command, Command), old)
        events += more
    at = contest.version
    forked, contest = fork(contest, "abc", new)
    acted, contest = decide(contest, msgspec.convert({"type": "act", "actor": "Betty"}, Command), new)
    active = verified(log_of(events + forked + acted))
    assert (active.rolls_checked, active.rolls_unrevealed, active.secret_from) == (0, 1, None)

    found = verified(log_of(events + forked + acted + decide(contest, End(), new)[0]))
    assert (found.rolls_checked, found.rolls_unrevealed, found.commitment) == (1, 0, commitment_to("new"))
    assert found.table_rolls == [2]
    assert [msgspec.structs.astuple(each) for each in found.inherited] == [("abc", 1, at, 1, False)]
    assert [event.seq for event in found.interventions] == [at, found.events]


def test_forks_cannot_make_the_audit_decide_without_end(monkeypatch):
    monkeypatch.setattr("upperhand.history.audit.MOST_CUT_EVENTS", 100)
    chance = Chance(SECRET)
    events, contest = start(resolved(stalemate()), chance)
    (initiative, *_), _ = decide(contest, Auto(until="contest"), chance)
    forked, _ = fork(states_after([*events, initiative])[-1], "origin", chance)
    with pytest.raises(TooLarge, match="forks have cut off over 100 events"):
        verified(log_of([*events, initiative, *forked]))


def test_an_event_past_the_size_limit_is_refused_unread():
    log = duel("exchange")
    log["events"][1]["text"] = "x" * exports.EVENT_BYTES
    assert "event 2 is larger than" in refusal(log).detail


@pytest.mark.parametrize("key", ["format_version", "seq"])
def test_a_key_given_twice_is_refused_though_the_last_is_right(key):
    data = json.dumps(duel("exchange")).replace(f'"{key}": 1', f'"{key}": 7, "{key}": 1', 1)
    with pytest.raises(Invalid, match=f"'{key}' is given twice"):
        verified(data.encode())
