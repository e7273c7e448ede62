"""Reads an action into moves."""

from upperhand.formats.stat_blocks import phrases, whom
from upperhand.formats.stat_blocks.draft import Draft, Label
from upperhand.formats.stat_blocks.effects import Effect, Outcome, row
from upperhand.formats.stat_blocks.whom import UnreadError
from upperhand.formats.stat_blocks.wording import Fields, count_of, pattern

_ATTACK = (
    r"(?:(melee or ranged|melee|ranged) )?(?:(weapon|spell) )?(?:attack(?: roll)?[:.]? ?|(?=[+-]\d+ to"
    r" hit))([+-] ?\d{1,2}|0)\b"
    r"(?: to hit)?"
    r"(?: \(([^()]*)\))?([^\[$]*?)(?:\.? hit: ?|[. ]*(?=\[)|$)"
)
_ROLL_NOTES = (
    (r"with advantage if T is grappled by @", {"other_has": ["grappled"]}),
    (r"with advantage if T doesn't have all its hp", {"other_at_most": 99}),
    (r"with advantage during the first round of each combat", {"with": ["first turn"]}),
)


def is_attack(sentences: tuple[str, ...]) -> bool:
    return bool(sentences and pattern(_ATTACK).match(sentences[0]))


def effect_of(name: str, sentences: tuple[str, ...]) -> tuple[Effect, bool]:
    """With whether all of it was read."""
    effect, is_whole, text = Effect(name), True, ". ".join(sentences)
    if found := pattern(_ATTACK).match(text):
        is_whole = _roll(effect, *found.groups(""))
        sentences = tuple(text[found.end() :].split(". "))
    elif pattern(r"\bmagic(?:al|ally)?\b").search(text):
        effect.move["magical"] = True
    if found := pattern(
        r"can have up to (COUNT) creatures swallowed|can have only (one) creature swallowed"
    ).search(text):
        effect.hold.fields["at_once"] = count_of(found[1] or found[2])
    return effect, phrases.read(effect, sentences) and is_whole


def _roll(effect: Effect, reach: str, kind: str, bonus: str, note: str, who: str) -> bool:
    move, effect.is_begun = effect.move, True
    move["to_hit"] = int(bonus.replace(" ", ""))
    if reach == "ranged" or (not reach and "range" in who):
        move["ranged"] = True
    if reach == "melee or ranged":
        effect.ways["ranged"] = {"ranged": True}
    if kind == "spell":
        move["tags"].append("spell")
        move["magical"] = True
    if found := pattern(r"\b(?:one|up to)\b.*").search(who):
        whom.aim(move, found[0])
    if found := pattern(r"([+-]\d+) to hit with shillelagh").fullmatch(note):
        move["to_hit"], note = int(found[1]), ""
    rows = [row("roll", {"best_of": 2}, tests) for written, tests in _ROLL_NOTES if note == written]
    effect.rows += rows
    return bool(rows or not note)


def inured(effect: Effect) -> tuple[Fields, Fields]:
    """The test that spares whoever has shaken it off, and what marks them."""
    name = f"proof against {effect.name}"
    return {"other_lacks": [name]}, {"inflict": {"name": name}}


def _fields_of(effect: Effect, outcomes: list[Outcome]) -> Fields:
    move, first = dict(effect.move), effect.first
    if effect.aids:
        move.pop("magical", None)
        given = {"grants": first.hold.written(effect.name, None)} if first.hold or first.hold.label else {}
        return move | given | {"to": effect.aids, "abilities": effect.rows}
    rest = Outcome(do={word: each for word, each in first.do.items() if word != "half"})
    if first.save:
        move |= {"save": first.save[0], "dc": first.save[1], "half": "half" in first.do}
    elif not effect.rolls:
        move["tags"] = [*move["tags"], "unerring"]
    if first.damage:
        move["damage"] = " + ".join(first.damage)
    if first.hold:
        move["inflicts"], rest.is_prone = first.hold.written(effect.name, effect.save), first.is_prone
    elif first.is_prone:
        move["inflicts"] = {"name": "prone"}
    rows = [each for outcome in (rest, *outcomes) for each in _rows(effect, outcome)] + effect.rows
    if effect.inures and first.save:
        tests, do = inured(effect)
        move["only_if"] = whom.joined(move["only_if"], tests)
        rows += [row(on, do) for on in ("miss", "hit")[: 1 + (effect.inures == "always")]]
    return move | {"abilities": rows}


def _rows(effect: Effect, outcome: Outcome) -> list[Fields]:
    """Extra dice that hang on no save are part of the blow, and a critical hit doubles them."""
    is_extra = (
        effect.rolls
        and effect.first.damage
        and not (outcome.save or outcome.do or "last_save" in outcome.tests)
    )
    if not (is_extra and outcome.damage):
        return effect.rows_of(outcome)
    rest = Outcome(outcome.tests, hold=outcome.hold, is_prone=outcome.is_prone)
    return [row("deal", {"damage": " + ".join(outcome.damage)}, outcome.tests), *effect.rows_of(rest)]


def add(draft: Draft, effect: Effect, more: Fields) -> list[str]:
    """Returns the names of the moves. There are none if all that it does is idle."""
    instead = effect.ways.pop("grapple", {}).get("instead")
    move = _fields_of(effect, [each for each in effect.outcomes[1:] if each is not instead])
    move |= more | {"tags": [*move["tags"], *more.get("tags", ())]}
    if effect.borrows:
        bite = draft.moves_called(effect.borrows)[0]
        move |= {word: bite[word] for word in ("to_hit", "damage") if word in bite}
    if not any(move.get(word) for word in ("damage", "inflicts", "abilities", "heals", "grants")):
        return []
    ways = {effect.name: move}
    for word, way in effect.ways.items():
        other = move | {each: way[each] for each in way.keys() - {"swap", "else", "only_if"}}
        other["only_if"] = whom.joined(move["only_if"], way.get("only_if", {}))
        if "swap" in way:
            other["damage"] = move["damage"].replace(*way["swap"], 1)
        move["only_if"] = whom.joined(move["only_if"], way.get("else", {}))
        ways[f"{effect.name} ({word})"] = other
    if instead:
        only_if = whom.joined(instead.tests, {"other_lacks": ["grappled"]})
        held = instead.hold.written(effect.name, None)
        ways[f"{effect.name} (grapple)"] = move | {"damage": None, "inflicts": held, "only_if": only_if}
    if len(ways) > 1 and not more.keys().isdisjoint(("uses", "recharge")):
        # Each way would have uses of its own.
        ways = {effect.name: move}
        draft.unplayed.append(effect.name)
    names = [draft.add(name, each) for name, each in ways.items()]
    draft.add_rows(effect.name, effect.own)
    if effect.allows:
        quick = draft.moves_called(effect.allows)[0] | {"takes": "bonus", "only_if": {"has": ["hastened"]}}
        draft.add(f"{quick['name']} ({effect.name})", quick)
    return names


def read(draft: Draft, label: Label, sentences: tuple[str, ...], more: Fields) -> None:
    effect, is_whole = effect_of(label.name, sentences)
    added = add(draft, effect, more)
    draft.ways[label.name] = [*draft.ways.get(label.name, ()), *added]
    if not added and (effect.rolls or any("[" in each for each in sentences)):
        raise UnreadError
    is_many = any(pattern(r"\beach (?:creature|enemy)\b(?!.*space)").match(each) for each in sentences[:2])
    if (
        not is_whole
        or not effect.is_begun
        or (is_many and effect.move.keys().isdisjoint(("area", "targets")))
    ):
        raise UnreadError
