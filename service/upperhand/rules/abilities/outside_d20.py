"""Checks abilities and pools for `dice` and `cards`, which play fewer words than there are."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.checking import ResolveCondition, resolve_abilities, words_in
from upperhand.rules.abilities.rows import written_out
from upperhand.rules.abilities.survey import TEMPORARY, lands_on_other
from upperhand.rules.abilities.vocabulary import EFFECTS, ON_ATTACKS, outside_d20
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Abilities, Ability, Pool, Sheet

Holder = Literal["sheet", "attack", "aid", "condition"]
_EFFECTS = outside_d20(EFFECTS, are_effects=True)
# Known traits test these, which only `d20` says of a moment or a contestant.
_D20_FACTS = frozenset(("own turn", "surprised"))


def resolve_rows(
    written: Abilities, holder: Holder, field: str, resolve_condition: ResolveCondition
) -> tuple[Ability, ...]:
    if written and holder == "aid":
        raise Invalid("an aid has no abilities; give them to the condition that it grants", field=field)
    rows = resolve_abilities(written, field, resolve_condition, is_d20=False)
    for index, row in enumerate(rows):
        at = f"{field}[{index}]" if len(rows) == len(written) else field
        _check_words(row, at)
        _check_place(row, holder, at)
    return rows


def _check_words(row: Ability, field: str) -> None:
    if row.slot or row.bonus:
        name = "slot" if row.slot else "bonus"
        raise Invalid(
            f"{name} belongs to the d20 ruleset; spend from a pool instead", field=f"{field}.{name}"
        )
    if tested := _D20_FACTS.intersection((*row.if_.with_, *row.if_.other_has)):
        raise Invalid(f"only the d20 ruleset tests {min(tested)}; remove this", field=f"{field}.if")
    for name, _, value in words_in(row.do):
        word, at = _EFFECTS[name], f"{field}.do.{name}"
        if row.on not in word.on:
            raise Invalid(f"in this ruleset {name} stands only on {', '.join(word.on)}; move it", field=at)
        amounts = value.values() if word.takes == "pools" else [value] * (word.takes == "number")
        if not all(isinstance(each, int) for each in amounts):
            raise Invalid("abilities roll dice only in the d20 ruleset; give a whole number", field=at)


def _check_place(row: Ability, holder: Holder, field: str) -> None:
    do = row.do
    if holder == "attack" and row.on not in ON_ATTACKS:
        raise Invalid(
            f"an attack's abilities are on {', '.join(ON_ATTACKS)}; put this one on the sheet",
            field=f"{field}.on",
        )
    if do.use and (holder != "sheet" or do.to == "self"):
        raise Invalid(
            "only an ability of the sheet uses an attack, and on the other; put it there, with no to",
            field=f"{field}.do.use",
        )
    if do.kind and do.damage is None:
        raise Invalid("this is the kind of the ability's damage; give damage too", field=f"{field}.do.kind")
    if row.on == "miss" and do.scale is not None and len(list(words_in(do))) > 1:
        raise Invalid("the damage of a miss is an ability of its own; write two", field=f"{field}.do.scale")


def resolve_pools(sheet: Sheet, field: str) -> dict[str, int | Pool]:
    pools: dict[str, int | Pool] = {}
    for name, written in names.respell(sheet.pools, names.Spellings(), field).items():
        pool = pools[name] = written if isinstance(written, Pool) else Pool(size=written)
        if pool.spent > pool.size:
            raise Invalid(f"the pool holds {pool.size}; give at most that", field=f"{field}.{name}.spent")
        if names.find(name, [TEMPORARY]) and pool.per != "contest":
            raise Invalid("temporary points last for one contest; remove this", field=f"{field}.{name}.per")
    return pools


def with_own_names(sheet: Sheet, rows: Abilities, field: str) -> tuple[Ability, ...]:
    """Rows of a sheet or of its attack, which may name only its own pools and attacks."""
    found = []
    for index, row in enumerate(written_out(rows)):
        at, use = f"{field}[{index}]", row.do.use
        if row.spend:
            own_pool(sheet, row.spend, f"{at}.spend")
        _check_gains(sheet, () if lands_on_other(row, "gain") else row.do.gain, f"{at}.do.gain")
        if use:
            single = (each.name for each in sheet.attacks if each.targets == 1)
            use = names.choose(use, single, "an attack of theirs with one target", f"{at}.do.use")
        found.append(replace(row, do=replace(row.do, use=use)))
    return tuple(found)


def _check_gains(sheet: Sheet, pools: Iterable[str], field: str) -> None:
    for name in pools:
        names.choose(name, dict.fromkeys((*sheet.pools, TEMPORARY)), "a pool of theirs", f"{field}.{name}")


def own_pool(sheet: Sheet, name: str, field: str) -> str:
    return names.choose(name, sheet.pools, "a pool of theirs", field)
