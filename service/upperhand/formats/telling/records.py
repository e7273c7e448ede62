"""A stored character's totals as a record that can be read out."""

import math
from collections import Counter

from upperhand.formats.telling.escaping import escape_markdown, plain
from upperhand.formats.telling.wording import count, joined
from upperhand.schemas.campaign.recaps import CharacterRecord, Luck

# Fair dice stray further than this from expectation for one character in twenty.
NOISE_Z = 1.96

_TOTALS = (
    "contests", "wins", "losses", "draws", "active", "actions", "attacks", "hits", "damage_dealt",
    "damage_taken", "healing_given", "healing_received", "foes_downed", "times_down", "times_fled",
)  # fmt: skip


def luck_of(rolls: int, above: float, variance: float) -> Luck:
    z = above / math.sqrt(variance) if variance else 0.0
    text = "They have not rolled yet."
    if rolls:
        how = f"{abs(above) / rolls:.1f} a roll {'worse' if above < 0 else 'better'} than expected"
        meaning = "which is only noise"
        if abs(z) > NOISE_Z:
            once_in = min(10**6, round(1 / max(math.erfc(abs(z) / math.sqrt(2)), 1e-9)))
            meaning = f"as far off as fair rolls go for 1 character in {once_in:,} or fewer"
        text = f"Over {count(rolls, 'roll')} they did {how}, {meaning}."
    return Luck(
        rolls=rolls,
        above_expected=round(above, 2),
        z=round(z, 2),
        verdict="noise" if abs(z) <= NOISE_Z else "lucky" if z > 0 else "unlucky",
        text=text,
    )


def record_of(character_id: str, name: str, tag: str, totals: Counter[str], luck: Luck) -> CharacterRecord:
    lines = _lines(name, f" tagged {tag}" if tag else "", totals, luck)
    return CharacterRecord(
        id=character_id,
        name=name,
        tag=tag or None,
        hit_rate=round(totals["hits"] / totals["attacks"], 4) if totals["attacks"] else None,
        luck=luck,
        text=plain(" ".join(lines)),
        markdown=f"# {escape_markdown(name)}\n\n" + "".join(f"- {escape_markdown(line)}\n" for line in lines),
        **{field: totals[field] for field in _TOTALS},
    )


def _lines(name: str, tagged: str, totals: Counter[str], luck: Luck) -> list[str]:
    if not totals["contests"]:
        return [f"{name} has been in no contest{tagged}."]
    endings = {"wins": "won", "losses": "lost", "draws": "drawn", "active": "still going"}
    results = joined([f"{totals[field]:,} {word}" for field, word in endings.items() if totals[field]])
    lines = [
        f"{name} has been in {count(totals['contests'], 'contest')}{tagged}: {results}.",
        f"They took {count(totals['actions'], 'action')}, "
        f"and hit with {totals['hits']:,} of {count(totals['attacks'], 'attack')}.",
        f"They dealt {totals['damage_dealt']:,} damage and took {totals['damage_taken']:,}.",
    ]
    if totals["healing_given"] or totals["healing_received"]:
        lines.append(
            f"They healed {totals['healing_given']:,}, and were healed {totals['healing_received']:,}."
        )
    fates = [
        f"downed {count(totals['foes_downed'], 'foe')}",
        f"went down {count(totals['times_down'], 'time')}",
        *([f"fled {count(totals['times_fled'], 'time')}"] if totals["times_fled"] else []),
    ]
    return [*lines, f"They {joined(fates)}.", luck.text]
