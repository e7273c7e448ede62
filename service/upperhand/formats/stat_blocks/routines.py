"""Reads a Multiattack, and the other entries that call for moves by name."""

import re
from itertools import combinations, islice

from upperhand.formats.stat_blocks.draft import Draft, Label, label_of
from upperhand.formats.stat_blocks.effects import row
from upperhand.formats.stat_blocks.whom import UnreadError, gate_of
from upperhand.formats.stat_blocks.wording import NUMBERS, Fields, count_of, pattern
from upperhand.rules.d20.sheets import spells
from upperhand.schemas import limits

# Each step is the moves that it may be.
Routine = list[tuple[str, ...]]
HEADS = "Heads"
_LONGEST_NAME = 5
_NO_NAME = {
    *NUMBERS, "attack", "attacks", "melee", "ranged", "weapon", "of", "the", "a", "and", "or", "with", "its",
    "it", "to", "in", "use", "uses", "form", "cast", "spell", "multiattack", "move", "moves", "speed", "can",
    "teleport",
}  # fmt: skip
_SOME = r"<([\d|]+)>"
# Rewritten in turn, until each attack is `{how many:which}`.
_STEPS = (
    (
        r"\(level \d version\)|\([ab]\) |\([a-z ]+ form\)|,? if (?:it can|available|able|possible),?| on"
        r" itself",
        " ",
    ),
    (r"\b(?:its|either|different|other|separate|weapon(?= attack))\b(?! weapon$)", " "),
    (r" +", " "),
    (r"<\d+> to cast (?=<)", ""),
    (r"^(?=[\d<]|COUNT |an? )", "@ makes "),
    (r" ?\+ ?(?=[\d<])", " and "),
    (r"casts? (?:a|one) spell", "uses <0>"),
    (r"\b(?:an?|another|a single)(?= (?:melee |ranged )?(?:<|attack|use of))", "one"),
    (r"> attacks? or (?:one )?(?=<)", "> or "),
    (r">,? and <(?=[\d|]+> in any)", "|"),
    (r">, <(?=[\d|]+>(?:, <[\d|]+>)*,? or <|[\d|]+> in any)|> ?,? or (?:with )?<", "|"),
    (r"COUNT (?:melee |ranged )?attacks? ?[:,-] ?(?=COUNT )", ""),
    (
        rf"(COUNT) (?:melee |ranged )?(?:attacks?,? )?(?:with|using|to|use of) {_SOME}(?: ?in any"
        r" combination)?",
        r"{\1:\2}",
    ),
    (rf"(COUNT) (?:melee |ranged )?{_SOME}(?: attacks?)?(?: in any combination)?", r"{\1:\2}"),
    (rf"{_SOME} twice|twice with {_SOME}", r"{two:\1\2}"),
    (rf"{_SOME} (COUNT) times", r"{\2:\1}"),
    (rf"(COUNT) times with {_SOME}", r"{\1:\2}"),
    (rf"once with {_SOME}|{_SOME}(?: once| attacks?)?", r"{one:\1\2}"),
    (r"(COUNT|any) (?:of (?:those|these|the) )?(?:(melee|ranged) )?attacks?", r"{\1:\2}"),
)
_STEP = r"\{(\w+):([\w|]*)\}"
_A_STEP = r"(\{[^}]*\})"
_FILLER = r"\b(?:can|also|then|makes?|uses?|casts?|attacks|it|and|but|with|only|instead|action)\b|[@,:; ]"
_IDLE = (
    r"if it has an? [^,]* drawn,|if @ is grappling a creature,|while flying,|when [^,]* is available,"
    r"|it can't make both attacks against the same target|in [a-z]+ form, it can attack like an? [a-z]+(?:"
    r" or an? [a-z]+)?"
)
_OTHERWISE = r"(?:^|,? )or(?= (?:@|it|makes?|uses?|\{))|alternatively,|in [a-z ]+ form,"
_MOVEMENT = (
    r"@ (?:can )?(?:magically )?(?:moves?|teleports?|flies)\b[^.]*?(?:speed|attacks|can see)(?:, and|\.|"
    r" and)(?: before or after teleporting,)?"
    r"|,? and it can fly up to half its fly speed"
)
_ONCE = r"\.? ?@ can't take this action again until the start of its next turn"


class _Names:
    """Stands a number in for each name of an action or a spell. 0 is any spell."""

    def __init__(self, draft: Draft, *, has_forms: bool = False) -> None:
        self.draft, self.has_forms = draft, has_forms
        cast = (each["name"] for each in draft.spells if "takes" not in each and spells.is_move(each["name"]))
        self.meant = [tuple(dict.fromkeys(cast))]

    def _find(self, words: list[str]) -> tuple[str, ...] | None:
        text = " ".join(words)
        whole = [name for name in self.draft.ways if " " in text and name.lower() == text]
        if whole:
            return tuple(self.draft.ways[whole[0]])
        if (
            words[0] in _NO_NAME
            or words[-1] in _NO_NAME
            or not text.replace(" ", "").replace("-", "").replace("'", "").isalpha()
        ):
            return None
        if text in ("spellcasting", "innate spellcasting"):
            return self.meant[0]
        if name := self.draft.called(text):
            return tuple(self.draft.ways[name])
        if (spell := spells.find(text)) and any(each["name"] == spell for each in self.draft.spells):
            return (spell,) * (spell in self.meant[0])
        return None

    def rewritten(self, sentence: str) -> str:
        words, place = re.findall(r"[\w'-]+|\S", sentence), 0
        while place < len(words):
            for length in range(min(_LONGEST_NAME, len(words) - place), 0, -1):
                if (found := self._find(words[place : place + length])) is not None:
                    words[place : place + length] = [f"<{len(self.meant)}>"]
                    self.meant.append(found)
                    break
            place += 1
        text = re.sub(r" (?=[,:;)\]])|(?<=[(\[]) |(?<=@) (?=')", "", " ".join(words))
        for written, meant in _STEPS:
            text = pattern(written).sub(meant, text)
        return text.strip()

    def steps(self, text: str) -> Routine:
        return [
            self._choices(which)
            for count, which in pattern(_STEP).findall(text)
            for _ in range(limits.ROUTINE_STEPS if count == "any" else count_of(count))
        ]

    def _choices(self, which: str) -> tuple[str, ...]:
        if which[:1].isdigit():
            return tuple(name for number in which.split("|") for name in self.meant[int(number)])
        return tuple(self.draft.plain_attacks(which))

    def alternatives(self, text: str) -> list[Routine]:
        parts = pattern(_OTHERWISE).split(text)
        read = [part for part in parts if not pattern(f"{_STEP}|{_FILLER}").sub("", part)]
        # A block of one form may print the routines of the others, whose attacks it lacks.
        if read != parts and not self.has_forms:
            raise UnreadError
        return [self.steps(part) for part in read] or [[]]


def _replaced(routine: Routine, old: Routine, new: Routine) -> list[Routine]:
    """Each way to put the new steps in place of the old."""
    places = [index for index, step in enumerate(routine) if set(step) & set(old[0])]
    if len(old) == limits.ROUTINE_STEPS:
        return [[step + new[0] * (index in places) for index, step in enumerate(routine)]]
    if len(old) == len(new) == 1:
        firsts = {routine[index]: index for index in places}.values()
        return [
            [step + new[0] * (index == first) for index, step in enumerate(routine)] for first in firsts
        ] or [routine]
    if len(places) < len(old):
        return [routine]
    return [routine, [step for index, step in enumerate(routine) if index not in places[: len(old)]] + new]


def _amended(names: _Names, routines: list[Routine], text: str) -> list[Routine]:
    if found := pattern(rf"SELF can replace (?:the )?{_A_STEP} with (?:one )?{_A_STEP}").fullmatch(text):
        old, new = map(names.steps, found.groups())
    elif found := pattern(
        rf"SELF can (?:use|make) (?:the )?{_A_STEP} (?:in place|instead) of {_A_STEP}"
    ).fullmatch(text):
        new, old = map(names.steps, found.groups())
    elif found := pattern(
        rf"(?:in place|instead) of {_A_STEP},? SELF can (?:use |make )?{_A_STEP}"
    ).fullmatch(text):
        old, new = map(names.steps, found.groups())
    elif found := pattern(rf"(.*), each of which it can replace with {_A_STEP}").fullmatch(text):
        return [[step + names.steps(found[2])[0] for step in each] for each in names.alternatives(found[1])]
    elif found := pattern(
        r"(.*),? (?:only|no more than) one of which can be (?:with |an? )?(\{[^}]*\}|[a-z]+)(?: attack)?"
    ).fullmatch(text):
        once = [name for step in names.steps(found[2]) for name in step]
        return [
            [*each[:1], *(tuple(name for name in step if name not in once) for step in each[1:])]
            for each in names.alternatives(found[1])
        ]
    elif found := pattern(r"(.*), each (?:one )?with a different weapon").fullmatch(text):
        (steps, *_) = names.alternatives(found[1])
        weapons = [tuple(ways) for ways in names.draft.ways.values() if steps and set(ways) & set(steps[0])]
        return [list(each) for each in islice(combinations(weapons, len(steps)), limits.ROUTINES + 1)]
    elif found := pattern(rf"if that attack hits, SELF can make {_A_STEP} against the same target").fullmatch(
        text
    ):
        follows = row("hit", {"use": names.steps(found[1])[0][0]})
        for name in routines[-1][-1]:
            names.draft.add_rows("Multiattack", [follows], names.draft.moves[name])
        return routines
    else:
        first, *others = names.alternatives(text)
        return [each + first for each in routines or [[]]] + others
    return [way for each in routines for way in _replaced(each, old, new)]


def _both_hit(draft: Draft, routine: Routine, who: str, dc: str, then: str) -> None:
    marker = {"name": "struck once", "ends": "source_turn_end", "rounds": 0}
    tests = gate_of(who) | {"other_has": [marker["name"]]}
    do = {"inflict": {"name": "grappled", "escape": int(dc)}, "use": draft.moves_called(then)[0]["name"]}
    for name in routine[0]:
        draft.add_rows(
            "Multiattack", [row("hit", {"inflict": marker}), row("hit", do, tests)], draft.moves[name]
        )


def _hasten(draft: Draft, routine: Routine, count: str, move: str, haste: str) -> None:
    """What only makes a routine longer is played as the attacks that it adds."""
    limits_of = {
        label.name: label.limit for label in (label_of(each.name) for each in draft.block.bonus_actions)
    }
    name = draft.called(haste) or ""
    if name not in limits_of or count not in NUMBERS or count_of(count) <= len(routine):
        raise UnreadError
    more = {"takes": "bonus", "times": count_of(count) - len(routine), **limits_of[name]}
    draft.add(name, draft.moves_called(move)[0] | more)


def read_multiattack(draft: Draft, label: Label, sentences: tuple[str, ...]) -> None:
    """What was read before a sentence that is not stands."""
    if label.limit:
        raise UnreadError
    has_forms = "form" in draft.block.name.lower() and any(" form" in each for each in sentences)
    names, routines = _Names(draft, has_forms=has_forms), list[Routine]()
    for said in sentences:
        sentence = pattern(r"^(?!(?:it|if|in|or|when|while)\b)[a-z' -]{1,40}? (?=makes )").sub("@ ", said)
        sentence = pattern(r"but (?:it )?can (?:only )?use (?:its )?(WORDS) (?:only )?once$").sub(
            r"only one of which can be \1", sentence
        )
        if (
            pattern("@ makes as many WORDS attacks as it has heads").fullmatch(sentence)
            and HEADS in draft.pools
        ):
            draft.fields["multiattack"] = HEADS
            return
        if found := pattern(r"@ makes \[(1d[2-8])\] WORDS attacks").fullmatch(sentence):
            draft.pools[label.name], draft.fields["multiattack"] = {"size": 8}, label.name
            draft.add_rows(
                label.name, [row("turn_start", {"gain": {label.name: each}}) for each in (-8, found[1])]
            )
            return
        both = (
            r"if both attacks hit an? (SIZE or smaller) target, T is grappled \(escape dc (\d+)\), and @"
            r" uses its (WORDS) on it"
        )
        if (found := pattern(both).fullmatch(sentence)) and routines:
            _both_hit(draft, routines[0], *found.groups())
            continue
        hasted = pattern(r"(.*), or it makes (\w+) (WORDS) attacks if it used (WORDS) this turn").fullmatch(
            sentence
        )
        text = names.rewritten(pattern(_IDLE).sub("", hasted[1] if hasted else sentence))
        routines = _amended(names, routines, text)
        written = [[" or ".join(dict.fromkeys(step)) for step in each if step] for each in routines]
        if len(written) > limits.ROUTINES or any(
            len(each) > limits.ROUTINE_STEPS or any(len(step) > limits.STEP_CHARS for step in each)
            for each in written
        ):
            raise UnreadError
        routines = [each for each in routines if each]
        draft.fields["multiattack"] = [each for each in dict.fromkeys(map(tuple, written)) if len(each) > 1]
        if hasted:
            _hasten(draft, routines[0], *hasted.groups()[1:])


def is_call(sentences: tuple[str, ...]) -> bool:
    text = pattern(_MOVEMENT).sub("", ". ".join(sentences)).strip()
    return bool(pattern(r"SELF (?:can )?(?:makes?|uses?)\b(?![^.]* it is grappling)").match(text))


def read_call(draft: Draft, label: Label, sentences: tuple[str, ...], more: Fields) -> None:
    """An entry that has some other move made, at its own cost."""
    text, is_once = pattern(_ONCE).subn("", pattern(_MOVEMENT).sub("", ". ".join(sentences)).strip())
    names = _Names(draft)
    ways = names.alternatives(names.rewritten(text))
    more = more | {"recharge": 1} if is_once else more
    if (
        not any(ways)
        or not all(step for each in ways for step in each)
        or any(len(set(each)) > 1 for each in ways)
    ):
        raise UnreadError
    for name, times in [(name, len(each)) for each in ways for step in each[:1] for name in step]:
        if name not in draft.moves:
            raise UnreadError
        move = draft.moves[name]
        if times == 1 and more.keys() == {"takes", "legendary"} and "legendary" not in move:
            move["legendary"] = more["legendary"]
        elif move.keys().isdisjoint(("uses", "recharge")):
            if times > 1 or "takes" in more:
                draft.add(
                    f"{name} ({label.name})"[: limits.NAME_CHARS],
                    move | {"legendary": None, "times": times} | more,
                )
        else:
            raise UnreadError
