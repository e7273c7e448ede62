"""`upperhand check`: a check, or the exact odds of an exchange, with no server."""

import secrets

import click
from msgspec.structs import replace

from upperhand.analysis.exact.exchange import exchange_odds
from upperhand.cli.named_files import read_named, read_world
from upperhand.cli.terminal import percent, plain, print_json, print_table, print_warnings
from upperhand.formats.example_worlds import EXAMPLE_NAMES
from upperhand.formats.reading.coercion import number_in
from upperhand.formats.reading.decoding import convert
from upperhand.formats.telling.chronicle import check_clause
from upperhand.rules import names
from upperhand.rules.campaign.checks import check
from upperhand.rules.campaign.setting import world_for
from upperhand.rules.luck import cards
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import find_attribute
from upperhand.rules.setup.sheets import evident_ruleset, resolve_sheet
from upperhand.schemas.base import Ruleset
from upperhand.schemas.campaign.checks import CheckRequest, CheckResult
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.exact import ExchangeOdds, ExchangeRequest
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World

SHEET_HELP = "A sheet's file, or traits such as 'BS=12, Whip=+3'."


@click.command()
@click.argument("skill")
@click.option("--sheet", "-s", default="", metavar="SHEET", help=SHEET_HELP)
@click.option("--world", metavar="WORLD", help=f"A world's file, or one of {', '.join(EXAMPLE_NAMES)}.")
@click.option(
    "--ruleset", type=click.Choice(["dice", "cards", "d20"]), help="By default the world's, or the sheet's."
)
@click.option("--difficulty", "--modifier", metavar="N", help="Positive is easier.")
@click.option("--dc", metavar="N", help="In d20, what the roll must reach.")
@click.option("--edge", type=click.Choice(["advantage", "disadvantage"]), help="In d20, roll two dice.")
@click.option("--attribute", metavar="ATTRIBUTE", help="Roll the skill with this, and not with its own.")
@click.option("--effort", metavar="N", help="Points declared before the roll.")
@click.option("--push", metavar="N", help="Spend just enough after the roll, up to N.")
@click.option("--effort-from", metavar="ATTRIBUTE", help="The attribute that pays.")
@click.option("--die", metavar="DICE", help="Any dice worth 10.")
@click.option("--roll", metavar="FACES", help="What the table rolled: 14, or 3,5,2, or face.")
@click.option("--total", metavar="N", help="What the table's dice came to, in place of --roll.")
@click.option("--reputation", is_flag=True, help="Roll the skill's bonus on MI; in an exchange, against ME.")
@click.option("--seed", metavar="S", help="Makes the roll repeat.")
@click.option("--against", metavar="SHEET", help="Give the exact odds of an exchange with this sheet.")
@click.option("--against-skill", metavar="SKILL", help="What the opponent rolls, if not SKILL.")
@click.option("--against-die", metavar="DICE", help="The opponent's die.")
@click.option("--json", "as_json", is_flag=True, help="Print what the API would answer.")
def command(
    skill: str,
    sheet: str,
    world: str | None,
    ruleset: Ruleset | None,
    as_json: bool,
    reputation: bool,
    **options: str | None,
) -> None:
    """Make a check on SKILL, or count the odds of an exchange, with no server.

    \b
    upperhand check Whip --sheet 'BS=12, Whip=+3' --difficulty 4
    upperhand check Stealth --sheet DEX=16 --modifier 3 --dc 15
    upperhand check Sword --sheet knight.yaml --against 'BS=11, Sword=+2'
    upperhand check Strength --ruleset cards --against Strength=100
    """
    given = {name: value for name, value in options.items() if value is not None}
    against = given.pop("against", None)
    for name in (
        ("against_skill", "against_die")
        if against is None
        else ("attribute", "push", "roll", "total", "seed", "dc", "edge")
    ):
        if name in given:
            needs = "needs --against" if against is None else "belongs to a check; --against only counts odds"
            raise click.UsageError(f"--{name.replace('_', '-')} {needs}")
    written_world = None if world is None else read_world(world, "--world")
    typed = [_read_sheet(sheet, "--sheet"), _read_sheet(against or "", "--against")]
    ruleset = ruleset or (written_world and written_world.ruleset) or _implied_ruleset(typed, "dc" in given)
    own, other = (_as_sheet(each, world_for(ruleset, written_world)) for each in typed)
    asked = {"skill": skill, "ruleset": ruleset, "reputation": reputation}
    if against is None:
        roll = _table_roll(given.pop("roll", None), given.pop("total", None))
        if rules_of(ruleset).has_stat_blocks:
            given["modifier"] = given.pop("difficulty", "0")
        request = convert({**given, **asked, "roll": roll}, CheckRequest)
        result = check(replace(request, world=written_world, character=own), secrets.token_hex(32))
        print_json(result) if as_json else _print_check(own, result, rules_of(ruleset).has_stat_blocks)
        return
    if rules_of(ruleset).has_stat_blocks:
        asked["attack"] = asked.pop("skill")
    target = {"skill": given.pop("against_skill", None), "die": given.pop("against_die", None)}
    actor = {"modifier": given.pop("difficulty", None), **given}
    meeting = convert({**asked, "actor": actor, "target": target}, ExchangeRequest)
    odds = exchange_odds(
        replace(
            meeting,
            world=written_world,
            actor=replace(meeting.actor, character=own),
            target=replace(meeting.target, character=other),
        )
    )
    print_json(odds) if as_json else _print_odds(odds)


def _read_sheet(text: str, option: str) -> Sheet | dict[str, str]:
    """A file's sheet, or the values typed by name, which the ruleset has yet to sort."""
    if text.strip() and "=" not in text:
        sheet: Sheet = read_named(text, Sheet, option, "name a file, or write traits like 'BS=12, Whip=+3'")
        return sheet
    traits: dict[str, str] = {}
    for pair in filter(str.strip, text.replace(";", ",").split(",")):
        name, _, value = (part.strip() for part in pair.partition("="))
        if not name or not value:
            raise Invalid(f"{pair.strip()!r} is not a trait; write it like Whip=+3", field=option)
        if names.find(name, traits):
            raise Invalid(f"{name!r} is given twice; keep one", field=option)
        traits[name] = value
    return traits


def _implied_ruleset(sheets: list[Sheet | dict[str, str]], has_dc: bool) -> Ruleset:
    """Qualities, powers and levels by word belong to `cards` alone."""
    for sheet in sheets:
        if isinstance(sheet, Sheet):
            if sheet.qualities or sheet.powers or sheet.wounds:
                return "cards"
        elif any(names.find(value, cards.LEVELS) for value in sheet.values()):
            return "cards"
    return "d20" if has_dc else evident_ruleset(each for each in sheets if isinstance(each, Sheet))


def _as_sheet(typed: Sheet | dict[str, str], world: World) -> Sheet:
    if isinstance(typed, Sheet):
        return typed
    if rules_of(world).has_stat_blocks:
        if signed := [name for name, value in typed.items() if value[0] in "+-"]:
            raise Invalid(
                f"give {signed[0]} as a score, like DEX=14, and a bonus as --modifier", field="--sheet"
            )
        build = {name: value for name, value in typed.items() if names.find(name, ("class", "level"))}
        return convert({**build, "scores": {name: typed[name] for name in typed.keys() - build}}, Sheet)
    fields: dict[str, dict[str, str]] = {}
    for name, value in typed.items():
        if rules_of(world).has_attributes:
            field = "attributes" if find_attribute(world, name) else "skills"
            if field == "attributes" and value[0] in "+-" and number_in(value) is not None:
                raise Invalid(f"{name} is an attribute, and has no bonus; give its value, like {name}=12")
        elif names.find(name, cards.TRACK_QUALITIES):
            field = "wounds"
        else:
            field = "powers" if names.find(name, world.powers) else "qualities"
        fields.setdefault(field, {})[name] = value
    return resolve_sheet(convert(fields, Sheet), world, "")


def _table_roll(roll: str | None, total: str | None) -> object:
    if roll is None:
        return total and {"total": total}
    if total is not None:
        raise click.UsageError("--total takes the place of --roll; give one of them")
    faces = roll.replace(",", " ").split()
    return faces[0] if len(faces) == 1 else faces


def _print_check(sheet: Sheet, result: CheckResult, is_d20: bool) -> None:
    print_warnings(result.warnings)
    click.echo(plain(f"{sheet.name or 'The character'} {check_clause(result)}."))
    parts = ", ".join(f"{name.replace('_', ' ')} {value:+}" for name, value in result.parts.items() if value)
    shown = f"Roll: {result.dice}" if is_d20 else f"Target: {result.target}"
    click.echo(plain(f"{shown} ({parts or 'nothing counts'})"))
    click.echo(f"Chance: {percent(result.chance)} ({result.exact_chance})")
    for label, points in (
        ("Fatigue", result.fatigue),
        ("Damage", result.damage),
        ("Uses spent", result.spent),
    ):
        if points:
            click.echo(plain(f"{label}: {', '.join(f'{name} {count}' for name, count in points.items())}"))
    if can := result.capacity:
        click.echo(
            f"With no check: lifts {can.lift_kg} kg, carries {can.carry_kg} kg, throws {can.throw_m} m"
        )


def _print_odds(odds: ExchangeOdds) -> None:
    print_table(
        ("Outcome", "Chance", "Exactly"),
        [
            ("Win", percent(odds.win, 2), odds.exact.win),
            ("Stand-off", percent(odds.stand_off, 2), odds.exact.stand_off),
            ("Lose", percent(odds.lose, 2), odds.exact.lose),
        ],
    )
    if odds.critical:
        click.echo(f"\nA win is a hit, and {percent(odds.critical, 2)} of the attacks are critical hits.")
    click.echo(
        f"\nThe margin runs from {min(odds.margins)} to {max(odds.margins)}, mean {odds.mean_margin:+.2f}."
    )
    if odds.actor_effort:
        click.echo()
        rows = ((str(step.points), percent(step.win, 2), percent(step.gain, 2)) for step in odds.actor_effort)
        print_table(("Effort", "Win", "Gain"), rows, text_columns=0)
