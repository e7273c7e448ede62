"""Limits that the environment sets are checked at the start, and documented."""

from pathlib import Path

import pytest

from upperhand.api.settings import Settings
from upperhand.schemas.errors import Invalid
from upperhand.store.core import settings

PAGE = (Path(__file__).parents[2] / "docs/reference/limits.md").read_text(encoding="utf-8")

every_setting = pytest.mark.parametrize("setting", settings.ALL, ids=lambda setting: setting.variable)


@every_setting
def test_a_bad_value_stops_the_start_and_names_its_variable(setting, monkeypatch):
    monkeypatch.setenv("UPPERHAND_REDIS_URL", "unix:///unused")
    for text in (setting.least - 1, setting.most + 1, "1.5", "soon", "9" * 5000):
        monkeypatch.setenv(setting.variable, str(text))
        with pytest.raises(Invalid, match=f"from {setting.least} to {setting.most}") as refusal:
            Settings.from_environment()
        assert refusal.value.field == setting.variable


@every_setting
def test_both_ends_are_taken_and_a_blank_is_the_default(setting, monkeypatch):
    for text, value in ((setting.least, setting.least), (f" {setting.most} ", setting.most), ("", 7)):
        monkeypatch.setenv(setting.variable, str(text))
        assert setting.value_or(7) == value


@every_setting
def test_the_manual_states_the_range(setting):
    assert f"| `{setting.variable}` | {setting.least:,} | {setting.most:,} |" in PAGE
