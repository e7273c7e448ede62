"""What has been read of one move so far, and the rows that it comes to."""

from dataclasses import dataclass, field

from upperhand.formats.stat_blocks.whom import UnreadError, joined
from upperhand.formats.stat_blocks.wording import Fields
from upperhand.rules.d20.sheets import notation

PRONE = {"name": "prone"}
_TIMING = ("rounds", "ends")
# So many times a penalty that adds up is counted.
_MOST_PENALTIES = 5


def row(on: str, do: Fields, tests: Fields | None = None, **more: object) -> Fields:
    return {"on": on, "if": tests or {}, "do": do, **more}


def penalties(on: str, tests: Fields, name: str, each: Fields) -> list[Fields]:
    """A penalty that adds up, as one condition for each time."""
    names = [f"{name} ({count})" for count in range(1, _MOST_PENALTIES + 1)]
    return [
        row(on, {"inflict": {"name": given, **each}}, joined(tests, {"other_lacks": [given]} | earlier))
        for given, earlier in zip(names, [{}, *({"other_has": [had]} for had in names)], strict=False)
    ]


@dataclass
class Hold:
    """A condition. `names` are those of the SRD. It turns `worse` if its save is failed once more."""

    label: str = ""
    names: list[str] = field(default_factory=list)
    rows: list[Fields] = field(default_factory=list)
    fields: Fields = field(default_factory=dict)
    ends_on: list[tuple[str, Fields]] = field(default_factory=list)
    worse: "Hold | None" = None

    def __bool__(self) -> bool:
        return bool(self.names or self.rows)

    def lasts(self, **timing: object) -> None:
        had = {word: self.fields[word] for word in _TIMING if word in self.fields}
        if had and had != timing:
            raise UnreadError
        self.fields |= timing

    def has_an_end(self) -> bool:
        return not self.fields.keys().isdisjoint(("ends", "save", "escape"))

    def written(self, move: str, save: tuple[str, int] | None) -> Fields:
        names = list(dict.fromkeys(self.names))
        if "restrained" in names and (self.fields.get("sustained") or "grappled" in names):
            # Blindness adds nothing to this, and a cure for it would open the hold.
            names = [each for each in names if each != "blinded"]
        name = self.label or (names[0] if names else f"under {move}")
        rows = [*self.rows, *(row(on, {"end": [name]}, tests) for on, tests in self.ends_on)]
        fields = self.fields
        if self.worse and save:
            fails = {"fails": save[0], "dc": save[1], "lacks": self.worse.names[:1]}
            worse = {"inflict": self.worse.written(move, save)}
            rows += [row("turn_end", worse, fails, name=move), row("turn_end", {"end": [name]})]
            fields = {}
        counts_as = [each for each in names if each != name]
        return {"name": name, "counts_as": counts_as, "abilities": rows, **fields}


@dataclass
class Outcome:
    """What follows a hit or a failed save, if its tests hold."""

    tests: Fields = field(default_factory=dict)
    save: tuple[str, int] | None = None
    damage: list[str] = field(default_factory=list)
    do: Fields = field(default_factory=dict)
    hold: Hold = field(default_factory=Hold)
    is_prone: bool = False

    def __bool__(self) -> bool:
        return bool(self.save or self.damage or self.do or self.hold or self.is_prone)


class Effect:
    """The first outcome is the move's own. `own` are rows for its maker's sheet."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.move: Fields = {"tags": [], "only_if": {}}
        self.outcomes = [Outcome()]
        self.rows: list[Fields] = []
        self.own: list[Fields] = []
        self.save: tuple[str, int] | None = None
        self.hold = self.now.hold
        # Other ways to make it, each with a word for its name and the fields that differ.
        self.ways: dict[str, Fields] = {}
        self.borrows = self.allows = self.aids = self.inures = ""
        self.is_failing = self.is_begun = self.is_past = False

    @property
    def now(self) -> Outcome:
        return self.outcomes[-1]

    @property
    def first(self) -> Outcome:
        return self.outcomes[0]

    @property
    def rolls(self) -> bool:
        return "to_hit" in self.move or bool(self.borrows)

    @property
    def saved(self) -> Outcome:
        """The outcome that hangs on the save."""
        for each in self.outcomes:
            if each.save:
                return each
        raise UnreadError

    def open(self, tests: Fields) -> None:
        self.outcomes.append(Outcome(tests))
        self.hold = self.now.hold

    def gate(self, tests: Fields) -> None:
        if not self.is_begun:
            self.move["only_if"] = joined(self.move["only_if"], tests)
        elif tests or (self.rolls and self.now.save and not self.is_failing):
            self.open(tests | ({"last_save": "failed"} if self.rolls and self.is_failing else {}))

    def ask(self, save: tuple[str, int]) -> None:
        if self.save:
            raise UnreadError
        if self.is_begun and (self.now or self.now is self.first):
            self.open(dict(self.now.tests))
        self.save = self.now.save = save
        self.is_begun = True

    def repeat(self) -> Fields:
        if self.save is None:
            raise UnreadError
        return {"passes": self.save[0], "dc": self.save[1]}

    def add_if(self, damage: str, tests: Fields) -> None:
        self.rows.append(row("deal", {"damage": damage}, tests))

    def instead(self, damage: str, word: str, when: Fields, unless: Fields) -> None:
        """Other dice for the last part of the damage. More of the same dice need no second move."""
        if not self.first.damage:
            raise UnreadError
        usual = self.first.damage[-1]
        (old, *_), (new, *_) = notation.terms_of(usual), notation.terms_of(damage)
        if (old.size, old.flat) != (new.size, new.flat):
            self.ways[word] = {"swap": (usual, damage), "only_if": when, "else": unless}
        elif more := new.count_ - old.count_:
            self.first.damage[-1] = usual if more > 0 else damage
            self.add_if(f"{abs(more)}d{new.size} {new.kind}", when if more > 0 else unless)

    def forget_doubtful(self) -> None:
        """Words that were not read may have put an end to a condition, or a limit on a death."""
        for each in self.outcomes:
            each.hold = each.hold if each.hold.has_an_end() else Hold()
            each.do.pop("slay", None)

    def rows_of(self, outcome: Outcome, on: str = "hit") -> list[Fields]:
        do = dict(outcome.do)
        if outcome.damage:
            do["damage"] = " + ".join(outcome.damage)
        given = [outcome.hold.written(self.name, self.save)] if outcome.hold else []
        given += [PRONE] * outcome.is_prone
        if given:
            do["inflict"] = given.pop(0)
        if not do.keys() - {"half"}:
            return []
        if outcome.save is None:
            return [
                row(on, do, outcome.tests),
                *(row(on, {"inflict": each}, outcome.tests) for each in given),
            ]
        fails = outcome.tests | {"fails": outcome.save[0], "dc": outcome.save[1]}
        after = outcome.tests | {"last_save": "failed"}
        return [row(on, do, fails), *(row(on, {"inflict": each}, after) for each in given)]
