"""A roster as a table in the terminal."""

import click
import msgspec

from upperhand.cli.terminal import plain, print_table
from upperhand.formats.rosters.notation import fields_text
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import powers_of
from upperhand.schemas.setup.rosters import Roster
from upperhand.schemas.setup.sheets import Aid, Attack, Sheet

BLOCK_HEADINGS = ("Kind", "CR", "AC", "HP", "Attacks", "Unplayed")


def print_roster(roster: Roster) -> None:
    is_d20 = rules_of(roster.ruleset).has_stat_blocks
    headings = BLOCK_HEADINGS if is_d20 else ("Traits", "Armor", "Defense", "Attack")
    describe = _as_block if is_d20 else _described
    rows = ([str(row), *describe(each)] for row, each in zip(roster.rows, roster.characters, strict=True))
    print_table(["Row", "Name", *headings], rows, text_columns=2 + len(headings))
    if roster.terms:
        click.echo(plain(f"Terms of its contests: {fields_text(msgspec.to_builtins(roster.terms))}"))


def _as_block(sheet: Sheet) -> list[str]:
    kind = (
        f"{sheet.class_} {sheet.level}" if sheet.class_ else " ".join(filter(None, (sheet.size, sheet.type)))
    )
    points = "/".join(str(each) for each in (sheet.hp, sheet.max_hp) if each is not None)
    moves = ", ".join(map(_printed, sheet.attacks))
    return [
        sheet.name or "",
        kind,
        sheet.challenge or "",
        str(sheet.ac or ""),
        points,
        moves,
        "; ".join(sheet.unplayed),
    ]


def _printed(attack: Attack) -> str:
    roll = (
        f"{attack.to_hit:+}" if attack.to_hit is not None else attack.dc and f"DC {attack.dc} {attack.save}"
    )
    return " ".join(str(word) for word in (attack.name, roll, attack.damage) if word)


def _described(sheet: Sheet) -> list[str]:
    traits = [f"{name} {value}" for name, value in (sheet.attributes | sheet.qualities).items()]
    traits += [f"{name} {bonus:+}" for name, bonus in sheet.skills.items()]
    traits += [f"{name} {power.level} (power)" for name, power in powers_of(sheet).items()]
    moves = ", ".join([*map(_move, sheet.attacks), *map(_move, sheet.aids)])
    actions = f"{sheet.actions} actions: " if sheet.actions > 1 else ""
    return [sheet.name or "", ", ".join(traits), str(sheet.armor), sheet.defense or "", actions + moves]


def _move(move: Attack | Aid) -> str:
    amount = move.dice or (move.damage if isinstance(move, Attack) else move.heals)
    words = (
        move.name,
        amount,
        move.skill and f"with {move.skill}",
        "(aid)" if isinstance(move, Aid) else None,
    )
    return " ".join(str(word) for word in words if word is not None)
