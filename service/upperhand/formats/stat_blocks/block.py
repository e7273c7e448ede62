"""A stat block as it is printed. Every format of bestiary is mapped to this."""

from msgspec import Struct


class Entry(Struct, frozen=True):
    """A named paragraph, in plain text. The name keeps its brackets: `Fire Breath (Recharge 5-6)`.

    Lines that belong to it, such as a list of spells or of breaths, follow in `text` after line breaks.
    """

    name: str
    text: str


class Block(Struct, kw_only=True, frozen=True):
    """`scores` and `saves` are keyed by `STR` and the like. Size, type and defences are as printed.

    `hp` is what they have now, where `max_hp` says that they are hurt. `legendary_uses` is how many legendary
    actions they take in a round, where the block says so.
    """

    name: str
    size: str = ""
    type: str = ""
    ac: int | None = None
    hp: int | None = None
    max_hp: int | None = None
    hit_dice: str = ""
    scores: dict[str, int] = {}
    saves: dict[str, int] = {}
    initiative: int | None = None
    resistances: str = ""
    immunities: str = ""
    vulnerabilities: str = ""
    condition_immunities: str = ""
    challenge: str = ""
    traits: tuple[Entry, ...] = ()
    actions: tuple[Entry, ...] = ()
    bonus_actions: tuple[Entry, ...] = ()
    reactions: tuple[Entry, ...] = ()
    legendary_actions: tuple[Entry, ...] = ()
    legendary_uses: int | None = None
