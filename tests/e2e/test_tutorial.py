"""The game master's tutorial. The two that need curl and jq are in tests/clients."""

from tests.support.tutorials import follow


def test_preparing_an_evening_prints_what_the_tutorial_shows(tmp_path):
    follow("evening.md", tmp_path)
