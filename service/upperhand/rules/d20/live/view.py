"""What clients are shown of a d20 contestant."""

from msgspec.structs import replace

from upperhand.rules.abilities.plain import rows_of
from upperhand.rules.abilities.rows import written_out
from upperhand.rules.d20.steps.turns import LOT_BITS
from upperhand.rules.d20.steps.wounds import DEATH_SAVES
from upperhand.rules.d20.words import HP
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import ContestantState, DeathSaves
from upperhand.schemas.setup.abilities import Tests


def with_stat_block(shared: ContestantState, contest: Contest, seat: int) -> ContestantState:
    """`ac` counts the conditions that hold against every attack."""
    sheet, fighter = contest.sheets[seat], contest.fighters[seat]
    tracked, is_down = fighter.tracked, fighter.out == "down"
    is_dead = is_down and ((sheet.dead and not fighter.damage) or "is_dead" in tracked)
    rows = [
        row
        for each in fighter.conditions
        for row in (*rows_of(each, is_d20=True), *written_out(each.abilities))
    ]
    added = [
        row.do.add
        for row in rows
        if row.on == "defend" and row.if_ == Tests() and isinstance(row.do.add, int)
    ]
    successes = tracked.get("successes", 0)
    return replace(
        shared,
        hp=fighter.traits[HP],
        max_hp=max(fighter.traits[HP], (sheet.max_hp or sheet.hp or 0) + tracked.get("maximum", 0)),
        ac=(sheet.ac or 0) + fighter.modifier + sum(added),
        armor=0,
        initiative=tracked["initiative"] >> LOT_BITS if seat in contest.order else None,
        dead=is_dead,
        death_saves=DeathSaves(successes, tracked.get("failures", 0), successes >= DEATH_SAVES)
        if is_down and sheet.hero and not is_dead
        else None,
        surprised=sheet.surprised and "alerted" not in tracked,
        has_reacted="has_reacted" in tracked,
        legendary_left=sheet.legendary_actions
        and sheet.legendary_actions - tracked.get("legendary_spent", 0),
        move_uses={
            move.name: (1 if move.uses is None else move.uses)
            - move.spent
            - fighter.attacks_rolled.get(move.name, 0)
            for move in (*sheet.attacks, *sheet.aids)
            if move.uses is not None or move.recharge
        },
    )
