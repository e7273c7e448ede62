"""Whom a sentence is about: an area, a number of targets, and the tests that they must pass."""

from upperhand.formats.stat_blocks.wording import CONDITION, Fields, count_of, pattern
from upperhand.rules.d20.words import SIZES

_TYPE = (
    "(?:aberration|beast|celestial|construct|demon|devil|dragon|elemental|elf|fey|fiend|giant|humanoid"
    "|monstrosity|ooze|plant|undead)"
)
_TYPES = rf"{_TYPE}s?(?:,?(?: or| and)? (?:an? )?{_TYPE}s?)*\b"
_MELEE_FEET = 10
_PLAIN = r"\b(?:an?|is|creature|that|and|or|by|already|flammable object|currently|living)\b|[@, ]"


class UnreadError(Exception):
    """The words bear on a fight, and say something that no row here does."""


def tests_in(text: str) -> tuple[Fields, str]:
    """The tests on `other`, and the words that are left."""
    has: list[str] = []
    lacks: list[str] = ["undead", "construct"] * ("living" in text)
    tests: Fields = {}

    def take(written: str) -> list[str]:
        nonlocal text
        found: list[str] = pattern(written).findall(text)
        text = pattern(written).sub("", text) if found else text
        return found

    for size in take("(SIZE) or smaller"):
        lacks += SIZES[SIZES.index(size) + 1 :]
    for points in take(r"(?:has )?(\d+) hp or (?:fewer|less)"):
        tests["other_left_at_most"] = int(points)
    if take(r"@ moved \d+\+? feet straight toward it immediately before the hit"):
        tests["with"] = ["first turn"]
    take(r"that isn't being worn or carried|doesn't (?:already )?have an? WORDS wound")
    spared = (
        rf"(?:non-|other than |isn't |not )(?:an? )?({_TYPES}|{CONDITION})|\(({_TYPES}) succeed"
        r" automatically\)"
    )
    lacks += pattern(f"{_TYPE}|{CONDITION}").findall(str(take(spared)))
    # Tests of one word are alternatives, so a condition and a type cannot both be asked.
    has += take(CONDITION) or pattern(_TYPE).findall(str(take(rf"\b{_TYPES}")))
    return tests | {
        word: names for word, names in (("other_has", has), ("other_lacks", lacks)) if names
    }, text


def gate_of(text: str) -> Fields:
    tests, left = tests_in(text)
    if pattern(_PLAIN).sub("", left):
        raise UnreadError
    return tests


def joined(tests: Fields, more: Fields) -> Fields:
    both = {
        word: [*tests[word], *more[word]]
        for word in ("other_lacks", "with")
        if word in tests and word in more
    }
    return tests | more | both


def spread(move: Fields, text: str) -> None:
    """The first area or number of targets that an entry names holds."""
    shaped = r"(\d+)-foot(?:[ -]long)?(?:,? \d+-foot[ -]wide)?[ -](cone|line|cube|sphere|radius|emanation)"
    if "area" in move or "targets" in move:
        return
    if found := pattern(shaped).search(text) or pattern(r"(?=line\b.{0,60}? (\d+)-foot long)(line)").search(
        text
    ):
        move["area"] = f"{found[1]}-foot {found[2]}"
    elif found := pattern(r"(?:up to|creates|hurls|^) ?(COUNT) (?!or |feet)(?<!one )").search(text):
        move["targets"] = count_of(found[1])


def aim(move: Fields, text: str) -> None:
    """`text` names those who are affected."""
    text = pattern(r"\((?![^()]*succeed automatically)[^()]*\)").sub("", text)
    is_many = pattern(r"\b(?:each|every|any|all|creatures)\b").search(text)
    within = pattern(r"within (\d+) feet").search(text)
    spread(move, text)
    if is_many and move.keys().isdisjoint(("area", "targets")):
        move |= (
            {"targets": "all"}
            if "grappled" in text
            else {"area": f"{within[1]}-foot radius"}
            if within
            else {}
        )
    is_close = (within and int(within[1]) <= _MELEE_FEET and not is_many) or "space" in text
    if is_close and move.keys().isdisjoint(("area", "to_hit")) and "melee" not in move["tags"]:
        move["tags"].append("melee")
    move["only_if"] = joined(move["only_if"], tests_in(text)[0])
