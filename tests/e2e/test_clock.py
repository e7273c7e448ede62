"""The clock, on real processes."""

import signal
import time
from datetime import datetime
from itertools import pairwise

from tests.support.servers import Server, wait_until
from upperhand import Client

STURDY = {"hp": 500, "ac": 10, "attacks": [{"name": "Club", "to_hit": 1, "damage": 1}]}
SETUP = {"ruleset": "d20", "sides": [{"contestants": [STURDY]}, {"contestants": [STURDY]}]}
DAY = 24 * 3600


def seconds(moment):
    return datetime.fromisoformat(moment.replace("Z", "+00:00")).timestamp()


def timeouts(contest):
    return [each for each in contest.events() if each.__struct_config__.tag == "timeout"]


def test_the_clock_pauses_fires_once_with_several_processes_and_survives_a_kill(tmp_path):
    with Server(tmp_path, workers=0, args=("--api-processes", "3")) as server:
        with Client(server.url, server.key) as client:
            slow = client.start(SETUP | {"turn_seconds": 3 * DAY})
            runs_out = slow.state.clock.runs_out
            assert abs(seconds(runs_out) - seconds(slow.events()[0].time) - 3 * DAY) < 1
            assert (
                slow.send({"type": "adjust", "actor": "c1", "meta": {"x": 1}}).state.clock.runs_out
                == runs_out
            )
            fork = slow.fork().state.clock
            assert (fork.paused, fork.runs_out, fork.seconds_left) == (True, None, 3 * DAY)

            paused = client.start(SETUP | {"turn_seconds": DAY})
            left = paused.send({"type": "adjust", "clock": "paused"}).state.clock.seconds_left
            assert 0 < left < DAY
            step = paused.send({"type": "adjust", "clock": "running"})
            assert abs(seconds(step.state.clock.runs_out) - seconds(step.events[0].time) - left) < 1
            paused.send({"type": "adjust", "clock": "paused", "turn_seconds": 1})

            quick = [client.start(SETUP | {"turn_seconds": 1}) for _ in range(5)]
            wait_until(lambda: all(len(timeouts(each)) >= 3 for each in quick))
            for contest in quick:
                times = [seconds(each.time) for each in timeouts(contest)]
                # A second firing would come before the next second was up.
                assert all(later - earlier > 0.99 for earlier, later in pairwise(times))
            assert timeouts(quick[0])[0].by == "gm:clock"
        server.stop(signal.SIGKILL)
        stopped = time.time()
        server.start()
        with Client(server.url, server.key) as client:
            again = client.contest(quick[0].id)
            wait_until(lambda: seconds(timeouts(again)[-1].time) > stopped)
            assert client.contest(slow.id).state.clock.runs_out == runs_out
            assert not timeouts(client.contest(paused.id))
