"""Set-ups that are legal, but probably not what was meant."""

from collections.abc import Iterable, Iterator, Mapping, Set

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import dice
from upperhand.rules.notices import (
    d20,
    harmless_attacks,
    hurt_characters,
    moves,
    plans,
    skills,
    stat_blocks,
)
from upperhand.rules.notices.cast import Member, cast_of, term_mend
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.rules.setup.resolve import spell_out
from upperhand.schemas.base import Ruleset
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.reviews import Notice, Path
from upperhand.schemas.setup.setups import Contestant, ResolvedContestant, ResolvedSetup, Setup, Side
from upperhand.schemas.setup.worlds import World

MOST_NOTICES = 50


def warnings_for(setup: Setup, resolved: ResolvedSetup, *, all_meet: bool = True) -> list[str]:
    """Each says what will happen, and what to change. Unless `all_meet`, later sides meet only the first."""
    return texts_of(notices_for(setup, resolved, all_meet=all_meet))


def notices_for(
    setup: Setup,
    resolved: ResolvedSetup,
    *,
    all_meet: bool = True,
    rolled_elsewhere: Mapping[Path, Set[str]] | None = None,
) -> Iterator[Notice]:
    """Made as they are asked for, so that a set-up with thousands costs no more than those that are shown."""
    cast = cast_of(setup, resolved)
    if rules_of(resolved).has_stat_blocks:
        yield from stat_blocks.notices(resolved, cast, all_meet=all_meet)
        return
    field = plans.Field(resolved)
    yield from hurt_characters.entering_hurt(cast)
    yield from plans.blank_sheets(cast)
    yield from _skills_nobody_has(setup, resolved, field.sheets)
    yield from _different_dice(field.sheets)
    yield from skills.unrolled_skills(cast, rolled_elsewhere or {})
    yield from harmless_attacks.harmless_attacks(cast, all_meet=all_meet)
    yield from plans.idle_terms(resolved, cast, field)
    yield from d20.rolled_armor_classes(resolved, cast)
    has_ranks = any(each.rank == "back" for each in field.sheets)
    for member in cast:
        yield from moves.unreached_moves(member, has_ranks=has_ranks)
        yield from moves.unusable_moves(member)
        yield from moves.endless_healing(member)
        yield from plans.idle_tests(member, field)
        yield from plans.idle_parts(member, field)
        yield from d20.printed_armor_classes(member)


def sheet_notices(sheet: Contestant, ruleset: Ruleset | None, world: World | None = None) -> list[Notice]:
    """What one sheet shows by itself, for any fight. Paths start at the sheet."""
    alone = replace(sheet, count=1, id=None, arrives=None)
    sides = (Side(contestants=(alone,)), Side(contestants=(Contestant(),)))
    try:
        setup = spell_out(Setup(ruleset=ruleset, world=world, stakes="damage", sides=sides))
    except Invalid:
        return []
    member = Member(setup, 0, (), sheet, setup.sides[0].contestants[0], frozenset(setup.world.powers))
    return [
        *moves.unreached_moves(member, has_ranks=True),
        *moves.unusable_moves(member),
        *moves.endless_healing(member),
    ]


def first_notices(notices: Iterable[Notice], most: int = MOST_NOTICES) -> list[Notice]:
    """The gravest first. No two of them say the same."""
    found: dict[str, Notice] = {}
    for notice in notices:
        found.setdefault(notice.text, notice)
        if len(found) == most:
            break
    return sorted(found.values(), key=_lightness)


def _lightness(notice: Notice) -> int:
    """0 for wounds and for what does nothing, 2 for what needs no mend, else 1."""
    part = notice.field.rpartition(".")[2]
    if notice.code in ("enters_hurt", "no_damage", "never_usable") or part in ("rank", "arrives"):
        return 0
    is_unused = notice.code == "unrolled_skill" and part in ("skills", "qualities", "powers")
    return 2 if is_unused else 1


def texts_of(notices: Iterable[Notice]) -> list[str]:
    texts = [notice.text for notice in first_notices(notices, MOST_NOTICES + 1)]
    return (
        texts if len(texts) <= MOST_NOTICES else [*texts[:-1], "There are more warnings. Mend these first."]
    )


def _different_dice(sheets: list[ResolvedContestant]) -> Iterator[Notice]:
    rolled = [dice.parse(die) for die in dict.fromkeys(sheet.tactics.die for sheet in sheets) if die]
    if any(not die.same_as(rolled[0]) for die in rolled):
        text = (
            f"Contestants roll different dice ({names.listing(die.text for die in rolled)}), and equal worth "
            "is not equal odds. Set the contest's die to bind everyone to one."
        )
        mend = term_mend(f"Bind everyone to {dice.USUAL_DIE}", "die", dice.USUAL_DIE)
        yield Notice(code="different_dice", field="die", text=text, mend=mend)


def round_limit_warnings(limited: int, trials: int) -> list[str]:
    if limited * 100 <= trials:
        return []
    return [
        f"{limited / trials:.1%} of the trials reached the round limit and count as draws. "
        "Raise the round limit (max_rounds), or check that the attacks can beat the armor and the healing."
    ]


def _skills_nobody_has(
    written: Setup, setup: ResolvedSetup, sheets: list[ResolvedContestant]
) -> Iterator[Notice]:
    had = {
        name
        for sheet in sheets
        for name in (*sheet.attributes, *sheet.skills, *sheet.qualities, *sheet.powers)
    }
    had |= {name for name, skill in setup.world.skills.items() if skill.common} | {NEXT_ROLL}
    had |= {*rules_of(setup).built_in_traits, *rules_of(setup).vitals(setup.world)}
    # A skill that the world puts on another attribute is a way to roll that attribute.
    usual = (None, setup.world.roles.get("BS"))
    placed = [
        name
        for name, skill in setup.world.skills.items()
        if skill.attribute not in usual and name not in setup.skills
    ]
    placed += [spell for terms in setup.world.powers.values() for spell in terms.covers or ()]
    named = dict.fromkeys(setup.skills, "skill") if written.skill else {}
    for sheet in sheets:
        uses = [(sheet.defense, "defense"), *((aid.skill, "skill") for aid in sheet.aids)]
        for attack in sheet.attacks:
            uses += [(attack.skill, "skill"), (attack.against, "against"), (attack.harms, "harms")]
        named |= {name: field for name, field in uses if name and name not in named}
    for name, field in named.items():
        if name not in had and not names.find(name, placed):
            text = (
                f"{name}, named as {field}, is on nobody's sheet. Check its spelling, or add it to a sheet."
            )
            yield Notice(code="unknown_skill", field=field, text=text, mend=None)
