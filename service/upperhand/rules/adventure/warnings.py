"""An adventure's warnings. The party is judged over the whole day, and each scene's foes in their scene."""

from collections.abc import Iterator

from msgspec.structs import replace

from upperhand.rules.adventure.resolve import field_in_adventure, written_setup
from upperhand.rules.notices.cast import cast_of
from upperhand.rules.notices.skills import rolled_by
from upperhand.rules.setup.warnings import first_notices, notices_for, texts_of
from upperhand.schemas.setup.adventures import Adventure, ResolvedAdventure
from upperhand.schemas.setup.reviews import Edit, Notice, Path
from upperhand.schemas.setup.setups import ResolvedSetup, Setup

# Enough that the scenes agree on the first few about the party.
NOTICES_PER_SCENE = 500

Contests = dict[int, tuple[Setup, ResolvedSetup]]


def adventure_warnings(adventure: Adventure, resolved: ResolvedAdventure) -> list[str]:
    return texts_of(adventure_notices(adventure, resolved))


def adventure_notices(adventure: Adventure, resolved: ResolvedAdventure) -> Iterator[Notice]:
    contests = {
        at: (written_setup(adventure, at), each.setup)
        for at, each in enumerate(resolved.scenes)
        if each.setup
    }
    rolled = _rolled_by_party(contests)
    found = {
        at: first_notices(notices_for(*contest, rolled_elsewhere=rolled), NOTICES_PER_SCENE)
        for at, contest in contests.items()
    }
    # Talk uses no attack, so only the fights have a say, if there are any.
    fights = [at for at, (_, setup) in contests.items() if setup.stakes == "damage"] or list(contests)
    always = set.intersection(*({(each.code, each.field) for each in found[at]} for at in fights))
    for at, notices in found.items():
        for notice in notices:
            if not notice.field.startswith("sides[0]") or notice.code == "no_damage":
                yield replace(
                    _placed(adventure, at, notice), text=f"{resolved.scenes[at].name}: {notice.text}"
                )
            elif at == fights[0] and (notice.code, notice.field) in always:
                yield _placed(adventure, at, notice)


def _rolled_by_party(contests: Contests) -> dict[Path, set[str]]:
    rolled: dict[Path, set[str]] = {}
    for contest in contests.values():
        cast = cast_of(*contest)
        for member, skills in zip(cast, rolled_by(cast), strict=True):
            if member.side == 0 and member.path:
                rolled.setdefault(member.path, set()).update(skills)
    return rolled


def _placed(adventure: Adventure, at: int, notice: Notice) -> Notice:
    mend = notice.mend and replace(
        notice.mend,
        edits=tuple(Edit(path_in_adventure(at, each.path), each.value) for each in notice.mend.edits),
    )
    return replace(notice, field=field_in_adventure(adventure, at, notice.field), mend=mend)


def path_in_adventure(at: int, path: Path) -> Path:
    """Where a part of the set-up of scene `at` is written."""
    if path[0] != "sides":
        return ("scenes", at, *path)
    return ("party", *path[2:]) if path[1] == 0 else ("scenes", at, "foes", *path[3:])
