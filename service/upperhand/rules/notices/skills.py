"""Skills, qualities and powers that nothing rolls."""

from collections.abc import Iterator, Mapping, Sequence, Set

from upperhand.rules import names
from upperhand.rules.luck import cards
from upperhand.rules.notices.cast import Member
from upperhand.rules.play.powers import rolled_as
from upperhand.schemas.setup.reviews import Notice, Path
from upperhand.schemas.setup.sheets import Attack


def rolled_by(cast: Sequence[Member]) -> list[set[str]]:
    """What each member may come to roll."""
    forced = {move.against for each in cast for _, move in each.moves() if isinstance(move, Attack)}
    rolled = []
    for member in cast:
        sheet, world = member.sheet, member.setup.world
        defences = (sheet.defense, *forced) if member.setup.stakes == "damage" else forced
        own = {*member.default_skills, *(member.skill_of(move) or "" for _, move in member.moves())}
        rolled.append(own | {rolled_as(world, sheet, name) for name in defences if name})
    return rolled


def unrolled_skills(cast: Sequence[Member], elsewhere: Mapping[Path, Set[str]]) -> Iterator[Notice]:
    """`elsewhere` holds what members roll in other scenes."""
    for member, rolled in zip(cast, rolled_by(cast), strict=True):
        rolled |= elsewhere.get(member.path or (), set())
        if idle := _unexplained(member, [name for name in _trained(member) if name not in rolled]):
            yield _unrolled(member, idle)


def _trained(member: Member) -> list[str]:
    sheet = member.sheet
    qualities = (name for name, level in sheet.qualities.items() if level != cards.AVERAGE)
    return [
        *(name for name, bonus in sheet.skills.items() if bonus),
        *(name for name in qualities if name not in cards.ALWAYS_QUALITIES),
        *sheet.powers,
    ]


def _bare_attacks(member: Member) -> list[tuple[Path, str]]:
    """The attacks that fall back on a default skill in which their maker has no training."""
    if member.default_skill in _trained(member):
        return []
    return [(at, move.name) for at, move in member.moves() if at[0] == "attacks" and move.skill is None]


def _unexplained(member: Member, idle: list[str]) -> list[str]:
    """A campaign's sheet has skills for other scenes.

    They are no mistake where this one's rolls are clear.
    """
    if member.setup.stakes != "damage":
        (rolled,) = rolled_by([member])
        return [] if rolled & {*_trained(member), *member.sheet.attributes} else idle
    if _bare_attacks(member):
        return idle
    world = member.setup.world
    return [] if member.sheet.character else [name for name in idle if name not in world.skills]


def _unrolled(member: Member, idle: list[str]) -> Notice:
    opening, bare = f"Nothing rolls {member.name}'s {names.listing(idle)}", _bare_attacks(member)
    which = idle[0] if len(idle) == 1 else "one"
    if member.setup.stakes != "damage":
        text = (
            f"{opening}: they roll {member.default_skill}. To let {which} stand in, name it as their "
            "substitute."
        )
        return member.notice("unrolled_skill", ("substitute",), text)
    if bare:
        at, attack = bare[0]
        text = f"{opening}: {attack} rolls {member.default_skill}. Name {which} as the attack's skill."
        mend = member.mend(f"Roll {which} for {attack}", (*at, "skill"), which) if len(idle) == 1 else None
        return member.notice("unrolled_skill", (*at, "skill"), text, mend)
    text = (
        f"{opening}, so it changes nothing here. To use {which}, name it as a move's skill or as their "
        "defense."
    )
    part = next(part for part in ("skills", "qualities", "powers") if idle[0] in getattr(member.sheet, part))
    return member.notice("unrolled_skill", (part,), text)
