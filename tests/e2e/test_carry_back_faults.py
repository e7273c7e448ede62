"""Carrying a contest back reaches every character or none, and each once, whatever breaks on the way."""

import signal

from tests.support.characters import Hero, answer, duel
from tests.support.contests import problem
from tests.support.faults import lossy_link
from tests.support.servers import Server, tcp_redis


def test_a_lost_reply_and_a_crash_carry_nothing_back_twice(tmp_path):
    with (
        tcp_redis(tmp_path) as port,
        lossy_link(port) as link,
        Server(tmp_path, workers=0, env={"UPPERHAND_REDIS_URL": link.url}) as server,
    ):
        with server.client() as client:
            heroes = [Hero(client), Hero(client)]
            table = duel(client, *(hero.entry for hero in heroes))
            for actor in ("c1", "c2"):
                table.play("adjust", actor=actor, hurt={"BE": 3})
            table.play("end")
            link.lose_reply_to = b"carried_back"
            problem(client.post(f"{table.url}/carry-back"), 503)
        server.restart(signal.SIGKILL)
        with server.client() as client:
            report = answer(client.post(f"{table.url}/carry-back"))["characters"]
            assert [line["status"] for line in report] == ["already_carried"] * 2
            assert [answer(client.get(hero.url))["damage"] for hero in heroes] == [{"BE": 3}] * 2
