"""Skills, qualities and powers that nothing rolls."""

from collections.abc import Iterator, Mapping, Sequence, Set

from upperhand.rules import names
from upperhand.rules.luck import cards
from upperhand.rules.notices.cast import Member, term_mend
from upperhand.rules.play.powers import rolled_as
from upperhand.schemas.setup.reviews import Notice, Path
from upperhand.schemas.setup.setups import Setup
from upperhand.schemas.setup.sheets import Attack

DEFENCES = ("dodge", "shield", "parry", "block", "defense", "defence", "evade", "evasion")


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


def ignored_by_attacks(member: Member) -> Iterator[Notice]:
    (rolled,) = rolled_by([member])
    idle = [name for name in _trained(member) if name not in rolled]
    return (notice for _, notice in _named_as_skills(member, idle))


def _named_as_skills(member: Member, idle: Sequence[str]) -> Iterator[tuple[str, Notice]]:
    """With the skill that was meant. One that is `idle` need only be part of the name, as in Longsword."""
    bare = [(at, move) for at, move in member.moves() if at[0] == "attacks" and move.skill is None]
    for at, attack in bare:
        within = (name for name in idle if names.loose(name) in names.loose(attack.name))
        skill = names.find(attack.name, _trained(member)) or max(within, key=len, default=None)
        if skill and skill != member.default_skill:
            text = (
                f"{member.name}'s attack {attack.name} names no skill, so it rolls "
                f"{member.default_skill} and "
                f"ignores their {skill}. Set the attack's skill to {skill}."
            )
            mend = member.mend(f"Roll {skill} for {attack.name}", (*at, "skill"), skill)
            yield skill, member.notice("unrolled_skill", (*at, "skill"), text, mend)


def unrolled_skills(
    written: Setup, cast: Sequence[Member], elsewhere: Mapping[Path, Set[str]]
) -> Iterator[Notice]:
    """`elsewhere` holds what members roll in other scenes."""
    shared: dict[str, list[Member]] = {}
    for member, rolled in zip(cast, rolled_by(cast), strict=True):
        rolled |= elsewhere.get(member.path or (), set())
        idle = [name for name in _trained(member) if name not in rolled]
        meant = list(_named_as_skills(member, idle))
        yield from (notice for _, notice in meant)
        idle = [name for name in idle if all(name != skill for skill, _ in meant)]
        if defence := _defence_among(member, idle):
            idle.remove(defence)
            yield _unrolled_defence(member, defence)
        if written.skill is None and not (member.setup.stakes == "damage" and member.sheet.attacks):
            for name in idle:
                shared.setdefault(name, []).append(member)
        elif idle := _unexplained(member, idle, named=len(meant)):
            yield _unrolled(member, idle)
    yield from _no_contest_skill(shared)


def _trained(member: Member) -> list[str]:
    sheet = member.sheet
    qualities = (name for name, level in sheet.qualities.items() if level != cards.AVERAGE)
    return [
        *(name for name, bonus in sheet.skills.items() if bonus),
        *(name for name in qualities if name not in cards.ALWAYS_QUALITIES),
        *sheet.powers,
    ]


def _defence_among(member: Member, idle: Sequence[str]) -> str | None:
    if member.sheet.defense or member.setup.stakes != "damage":
        return None
    return next((name for name in idle if names.loose(name) in DEFENCES), None)


def _unrolled_defence(member: Member, skill: str) -> Notice:
    text = (
        f"Nothing rolls {member.name}'s {skill}: they defend with {member.default_skill}. "
        f"Set their defense to {skill}."
    )
    return member.notice(
        "unrolled_skill", ("defense",), text, member.mend(f"Defend with {skill}", ("defense",), skill)
    )


def _bare_attacks(member: Member) -> list[tuple[Path, str]]:
    """The attacks that fall back on a default skill in which their maker has no training."""
    if member.default_skill in _trained(member):
        return []
    return [(at, move.name) for at, move in member.moves() if at[0] == "attacks" and move.skill is None]


def _unexplained(member: Member, idle: list[str], named: int) -> list[str]:
    """A campaign's sheet has skills for other scenes.

    They are no mistake where this one's rolls are clear.
    """
    if member.setup.stakes != "damage":
        (rolled,) = rolled_by([member])
        return [] if rolled & {*_trained(member), *member.sheet.attributes} else idle
    if len(_bare_attacks(member)) > named:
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


def _no_contest_skill(shared: dict[str, list[Member]]) -> Iterator[Notice]:
    """Of those who have no attack, in a contest that names no skill."""
    if not shared:
        return
    commonest = max(shared, key=lambda name: len(shared[name]))
    holders = dict.fromkeys(each.name for members in shared.values() for each in members)
    setup = shared[commonest][0].setup
    text = (
        f"Nothing rolls the {names.listing(shared)} of {names.listing(holders)}: they roll {setup.skill}. "
        "Set the contest's skill to "
        f"{commonest}{', or give them an attack with it' * (setup.stakes == 'damage')}."
    )
    is_clear = setup.stakes != "damage" or len(shared[commonest]) > 1
    mend = term_mend(f"Make it a contest of {commonest}", "skill", commonest) if is_clear else None
    yield Notice(code="unrolled_skill", field="skill", text=text, mend=mend)
