"""The pools of a stored character that outlast a contest. What is spent is counted apart from the sheet."""

from collections.abc import Mapping

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.survey import pools_of
from upperhand.rules.campaign.renaming import respelled
from upperhand.rules.rulesets import path
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Pool, Sheet


def lasting(sheet: Sheet) -> dict[str, Pool]:
    return {name: pool for name, pool in pools_of(sheet).items() if pool.per != "contest"}


def with_spent(sheet: Sheet, spent: Mapping[str, int]) -> Sheet:
    pools = {name: replace(pool, spent=spent.get(name, 0)) for name, pool in pools_of(sheet).items()}
    return replace(sheet, pools=dict(pools))


def changes_to(
    sheet: Sheet, before: Mapping[str, int], field: str = "", renamed: Mapping[str, str] = {}
) -> dict[str, int]:
    """For these new pools. What was spent stays so, as far as a pool holds it, unless that gives `spent`."""
    after, spent = {}, respelled(before, renamed)
    for name, pool in pools_of(sheet).items():
        if pool.per != "contest":
            after[name] = pool.spent or min(spent.get(names.find(name, spent) or "", 0), pool.size)
        elif pool.spent:
            raise Invalid(
                "this pool is full in each contest; remove this, or make it per rest or day",
                field=path(field, f"pools.{name}.spent"),
            )
    return {
        name: change for name in (*before, *after) if (change := after.get(name, 0) - before.get(name, 0))
    }
