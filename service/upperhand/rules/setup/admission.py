"""Turns the contestants of a set-up, or reinforcements, into entrants."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import asdict, replace

from upperhand.rules import names
from upperhand.rules.abilities.survey import AnyCondition, Survey
from upperhand.rules.d20.building.book import definition_of
from upperhand.rules.d20.building.room import check_room
from upperhand.rules.memo import Memo, hash_of
from upperhand.rules.play.powers import with_world_drawbacks
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.rules.setup import parts
from upperhand.rules.setup.metadata import checked_meta
from upperhand.rules.setup.qualities import powers_of, refuse_powers_as_qualities
from upperhand.rules.setup.sheets import TraitNames, resolve_sheet, traits_named, twins_on
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import Aim, Contestant, ResolvedContestant, ResolvedSetup, Tactics
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.terms import HouseTerms

# The kernel keeps a table of every contestant against every such trait.
TRAITS_AIMED_AT = 64
USUAL_CHIPS = 20


class _Read(NamedTuple):
    """A resolved sheet that has no id yet, and what it asked about the spelling of its traits."""

    sheet: ResolvedContestant
    twins: list[str]
    spellings: dict[str, str]


_read = Memo[_Read](most_bytes=2 * 2**20)


class Admission:
    """Admits contestants one after another, keeping ids unique and spellings the same across sheets."""

    def __init__(
        self, setup: ResolvedSetup, side_count: int, present: Sequence[ResolvedContestant] = ()
    ) -> None:
        self._setup, self._terms = setup, hash_of(replace(setup, sides=()))
        self._aim: Aim = "weakest" if side_count == 2 and setup.stakes == "damage" else "random"
        self._spell = trait_names(setup, present)
        self._ids = {names.fold(entrant.id) for entrant in present}
        self._sheets = [(entrant, "contestants") for entrant in present]

    def keep_spellings(self, sheets: Iterable[Sheet]) -> None:
        self._spell.keep(name.strip() for sheet in sheets for name in traits_named(sheet))

    def admit(self, contestants: Iterable[Contestant], field: str) -> tuple[ResolvedContestant, ...]:
        entrants: list[ResolvedContestant] = []
        for index, contestant in enumerate(contestants):
            entrants += self._copies(contestant, f"{field}[{index}]")
        return tuple(entrants)

    def close(self) -> None:
        """The checks that need every sheet."""
        powers = {name for sheet, _ in self._sheets for name in sheet.powers}
        for sheet, field in self._sheets:
            refuse_powers_as_qualities(sheet, sorted(powers & sheet.qualities.keys()), field)
        check_names(self._setup, [sheet for sheet, _ in self._sheets], (), self._sheets[-1][1])
        attacks = [attack for sheet, _ in self._sheets for attack in sheet.attacks]
        if len({name for each in attacks for name in (each.against, each.harms) if name}) > TRAITS_AIMED_AT:
            raise Invalid(
                f"a contest's attacks name at most {TRAITS_AIMED_AT} traits as against or harms; use fewer",
                field=self._sheets[-1][1],
            )

    def _copies(self, contestant: Contestant, field: str) -> list[ResolvedContestant]:
        if contestant.roster:
            detail = "a stored roster lives on a server; use one (--url), or write the sheet here"
            raise Invalid(detail, field=f"{field}.roster")
        if contestant.character and not _has_traits(contestant):
            raise Invalid(
                "a stored character lives on a server; use one (--url), or write the sheet here",
                field=f"{field}.character",
            )
        if contestant.id and contestant.count > 1:
            raise Invalid("copies cannot share an id; remove the id or the count", field=f"{field}.id")
        if len(self._ids) + contestant.count > limits.CONTESTANTS:
            raise Invalid(
                f"a contest holds at most {limits.CONTESTANTS} contestants; use fewer", field=f"{field}.count"
            )
        read = _read.of((self._terms, self._aim, contestant), partial(self._read, contestant, field))
        # Earlier sheets decide how its traits are spelled.
        if not self._spell.would_give(read.twins, read.spellings):
            read = self._read(contestant, field)
        ids = [self._claim_id(contestant.id, f"{field}.id") for _ in range(contestant.count)]
        copies = [replace(read.sheet, id=id_, name=read.sheet.name or id_) for id_ in ids]
        self._sheets.append((copies[0], field))
        return copies

    def _read(self, contestant: Contestant, field: str) -> _Read:
        self._spell.given.clear()
        fields = asdict(self._resolve(contestant, field))
        del fields["count"]
        fields |= {"id": "", "name": fields["name"] or "", "rank": fields["rank"] or "front"}
        return _Read(ResolvedContestant(**fields), twins_on(contestant), dict(self._spell.given))

    def _claim_id(self, wanted: str | None, field: str) -> str:
        if wanted and names.fold(wanted) in self._ids:
            raise Invalid(f"another contestant has the id {wanted!r}; choose a different one", field=field)
        number = len(self._ids) + 1
        while f"c{number}" in self._ids:
            number += 1
        claimed = names.tidy(wanted, field) if wanted else f"c{number}"
        self._ids.add(names.fold(claimed))
        return claimed

    def _resolve(self, contestant: Contestant, field: str) -> Contestant:
        setup = self._setup
        refuse_foreign(contestant, setup.ruleset, field, dice=("unhurt",))
        if contestant.substitute and rules_of(setup).has_stat_blocks:
            raise Invalid("a d20 sheet rolls no skills; remove this", field=f"{field}.substitute")
        checked_meta(contestant.meta, f"{field}.meta")
        if contestant.unseen:
            refuse_unseen_in_teams(setup, f"{field}.unseen")
        sheet = resolve_sheet(contestant, setup.world, field, self._spell)
        rules_of(setup).check_modifier(sheet.modifier, f"{field}.modifier")
        substitute = sheet.substitute and self._spell(sheet.substitute, f"{field}.substitute")
        for index, attack in enumerate(sheet.attacks):
            if attack.reputation:
                refuse_if_reputation_is_off(setup, f"{field}.attacks[{index}].reputation")
                for skill in setup.skills:
                    check_reputation(
                        sheet, attack.skill or substitute or skill, f"{field}.attacks[{index}].skill"
                    )
        return replace(
            sheet,
            substitute=substitute,
            chips=(sheet.chips or USUAL_CHIPS) if setup.stakes == "chips" else None,
            # More actions would be more exchanges to lose, so a team has one.
            actions=1 if setup.teamwork == "together" else sheet.actions,
            powers={
                name: with_world_drawbacks(setup.world, name, own) for name, own in powers_of(sheet).items()
            },
            conditions=parts.entering_conditions(sheet, setup.world, f"{field}.conditions"),
            unhurt=parts.resolve_unhurt(sheet, setup.world, f"{field}.unhurt", self._spell),
            tactics=self._tactics(
                replace(
                    sheet.tactics,
                    target=sheet.tactics.target or self._usual_aim(sheet),
                    plan=parts.resolve_plan(sheet, f"{field}.tactics.plan"),
                ),
                f"{field}.tactics",
            ),
        )

    def _usual_aim(self, sheet: Sheet) -> Aim:
        """As most d20 tables play them, heroes go for the weakest, and monsters pick by lot."""
        if rules_of(self._setup).has_stat_blocks:
            return "weakest" if sheet.hero else "random"
        return self._aim

    def _tactics(self, tactics: Tactics, field: str) -> Tactics:
        setup = self._setup
        refuse_foreign(
            tactics,
            setup.ruleset,
            field,
            dice=("die", "effort", "reserve", "improvise", "effort_from"),
            d20=("thrift",),
        )
        return rules_of(setup).resolve_tactics(tactics, setup, field)


def check_names(
    setup: ResolvedSetup, sheets: Sequence[ResolvedContestant], held: Iterable[AnyCondition], field: str
) -> None:
    """Refuse more conditions, pools or tested names than a contest has room for."""
    if rules_of(setup).has_stat_blocks:
        check_room(
            sheets,
            [
                *(definition_of(each) for each in held),
                *(each for sheet in sheets for each in sheet.conditions),
            ],
        )
    else:
        Survey(sheets, held).check(field)


def _has_traits(sheet: Sheet) -> bool:
    """A stored character that has been written out has all its attributes, or both its wound tracks."""
    return bool(sheet.attributes or sheet.wounds or sheet.qualities or sheet.powers or sheet.scores)


def trait_names(setup: ResolvedSetup, sheets: Sequence[ResolvedContestant]) -> TraitNames:
    substitutes = (sheet.substitute for sheet in sheets if sheet.substitute)
    return TraitNames(setup.world, sheets, also=(*setup.skills, *substitutes))


def refuse_if_reputation_is_off(terms: HouseTerms, field: str) -> None:
    if terms.reputation == "off":
        raise Invalid(
            "the terms allow no reputation; remove this, or set reputation to ruling or free", field=field
        )


def refuse_unseen_in_teams(setup: ResolvedSetup, field: str) -> None:
    if setup.teamwork == "together":
        raise Invalid(
            "every member counts in a team's rolls, so none can be unseen; use hidden, or another teamwork",
            field=field,
        )


def check_reputation(sheet: Sheet, skill: str, field: str) -> None:
    if skill not in sheet.skills:
        raise Invalid(
            f"a reputation needs its skill on the sheet, and {skill} is not; name one that is", field=field
        )
