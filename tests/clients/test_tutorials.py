"""The tutorials that need curl and jq."""

import pytest

from tests.support.tutorials import follow


@pytest.mark.parametrize("name", ["tabletop.md", "audit.md"])
def test_a_tutorial_prints_what_it_shows(server, tmp_path, name):
    follow(name, tmp_path, URL=server.url, KEY=server.key)
