"""Every module of a release still imports, with every public name but the kernel's compiled insides."""

import importlib
import json
from pathlib import Path

import pytest

RELEASES = sorted(Path(__file__).parents[1].glob("fixtures/releases/*/names.json"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.parent.name)
def test_every_name_of_a_release_still_imports(release):
    defined = json.loads(release.read_text())
    modules = {path: importlib.import_module(path) for path in defined}
    lost = [
        f"{path}:{name}" for path in defined for name in defined[path] if not hasattr(modules[path], name)
    ]
    assert lost == []


def test_an_old_name_is_the_same_object_as_its_new_one():
    from upperhand.rules import moves
    from upperhand.rules.moves import Plan
    from upperhand.rules.play import moves as present

    assert (moves, Plan) == (present, present.Intent)


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ImportError):
        from upperhand.rules.moves import Scheme  # noqa: F401
