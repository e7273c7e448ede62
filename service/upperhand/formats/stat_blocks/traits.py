"""Reads traits and reactions into rows, a sentence at a time."""

import re
from collections.abc import Callable

from upperhand.formats.stat_blocks import idle, moves, phrases
from upperhand.formats.stat_blocks.draft import Draft, Label
from upperhand.formats.stat_blocks.effects import PRONE, penalties, row
from upperhand.formats.stat_blocks.routines import HEADS
from upperhand.formats.stat_blocks.whom import UnreadError, gate_of, joined
from upperhand.formats.stat_blocks.wording import (
    CONDITION,
    KIND,
    SCORE,
    Fields,
    count_of,
    damage_in,
    dice_in,
    pattern,
    save_in,
)
from upperhand.rules import names
from upperhand.rules.abilities.checking import known_traits
from upperhand.schemas import limits

Reader = Callable[..., list[Fields] | None]
_WORDINGS: list[tuple[str, Reader]] = []
_BETTER, _WORSE = {"best_of": 2}, {"worst_of": 2}
_ABLE = {"lacks": ["incapacitated"]}
# An aura that reaches no further than this reaches the front rank alone.
_NEAR_FEET = 10
_KNOWN = {
    "Pack Tactics": (
        r"@ has advantage on (?:an )?attack rolls? against ANY if at least one of ANY allies is within 5"
        r" feet ANY"
    ),
    "Blood Frenzy": (
        r"@ has advantage on melee attack rolls against any creature that doesn't have all (?:of )?its hp"
    ),
    "Magic Resistance": (
        r"(?:@|it) has advantage on saves against (?:all other )?spells and (?:other )?magic(?:al)? effects"
    ),
    "Evasion": (
        r"if @ is subjected to an effect that allows it to make a dexterity save to take only half damage,"
        r" ANY"
    ),
    "Undead Fortitude": (
        r"if damage reduces @ to 0 hp, ANY constitution save ANYdc (?:of )?5 ?(?:\+|plus) ?the damage"
        r" taken\)?,?"
        r" unless the damage is radiant or from a critical hit\. ANY drops to 1 hp instead"
    ),
    "Reckless": (
        r"at the start of its turn, @ can gain advantage on all melee ANY but attack rolls against it have"
        r" advantage ANY"
    ),
    "Swarm": r"@ can't regain hp or gain temporary hp",
    "Grappler": r"@ has advantage on attack rolls against any creature grappled by it",
    "Ambusher": (
        r"(?:in the first round of (?:a )?combat, )?@ has advantage on attack rolls against any creature "
        r"(?:it|it has|that is) surprised"
    ),
    "Assassinate": (
        r"during its first turn, @ has advantage on attack rolls against any creature that hasn't taken a"
        r" turn\."
        r" any hit @ scores against a surprised creature is a critical hit"
    ),
}
# What any telling of these traits has in it.
_TOLD = {
    "Pack Tactics": (r"\badvantage", "attack", "all(?:y|ies)|friend|companion"),
    "Blood Frenzy": (r"\badvantage", "attack", "hp|hurt|wounded|injured"),
    "Magic Resistance": (r"\badvantage", "save", "spell|magic"),
    "Evasion": ("dexterity", "half", "no damage|none"),
    "Undead Fortitude": ("constitution", r"\b5\b", r"\b1 hp"),
    "Reckless": (r"\badvantage", "against (?:it|@)"),
}


def wording(*written: str) -> Callable[[Reader], Reader]:
    """A pattern may span sentences."""

    def keep(reader: Reader) -> Reader:
        _WORDINGS.extend((each, reader) for each in written)
        return reader

    return keep


def _rows(written: str, *rows: Fields) -> None:
    wording(written)(lambda *_: list(rows))


def _known(name: str) -> Reader:
    return lambda draft, *_: draft.rows.append(name)


for _name, _written in _KNOWN.items():
    wording(_written)(_known(_name))
_rows(
    r"@ has advantage on attack rolls against any creature that doesn't have all its hp",
    row("roll", _BETTER, {"other_at_most": 99}),
)
_rows(
    r"while bloodied, @ has advantage on attack rolls and saves",
    *(row(on, _BETTER, {"has": ["bloodied"]}) for on in ("roll", "save")),
)
_rows(r"while bloodied, @ has advantage on attack rolls", row("roll", _BETTER, {"has": ["bloodied"]}))
_rows(
    r"@ has advantage on melee attack rolls while it is bloodied",
    row("roll", _BETTER, {"has": ["bloodied"], "with": ["melee"]}),
)
_rows(
    r"attack rolls against @ (?:are made with|have) disadvantage unless @ is incapacitated",
    row("defend", _BETTER, _ABLE),
)
_rows(r"@ is (?:permanently |naturally )?invisible", row("roll", _BETTER), row("defend", _BETTER))
_rows(
    r"@ can't be frightened while it can see an allied creature ANY",
    row("save", {"result": "success"}, {"kind": ["frightened"], "ally": "near"}),
)
_rows(
    r"@ ignores difficult terrain, and magical effects can't reduce its speed or cause it to be"
    r" restrained\. it can spend ANY",
    row("turn_start", {"end": ["grappled", "restrained"]}, {"has": ["grappled", "restrained"]}),
    row("save", {"result": "success"}, {"with": ["restrained", "magical"]}),
)
_rows(
    r"@ automatically succeeds on saves against spells and other magical effects, and the attack rolls of"
    r" spells automatically miss it",
    row("save", {"result": "success"}, {"kind": ["magical"]}),
    row("defend", {"result": "success"}, {"with": ["spell"]}),
)
_LOW_SPELL = {"with": ["spell"], "without": ["high spell"]}
_rows(
    r"@ (?:can't be affected or detected by|is immune to) spells of 6th level or lower unless it wishes to"
    r" be(?: affected)?",
    row("save", {"result": "success"}, _LOW_SPELL),
    row("defend", {"result": "success"}, _LOW_SPELL),
    row("take", {"scale": 0}, _LOW_SPELL),
)
_rows(
    r"it can't use this trait if it is incapacitated|@ dies only if it starts its turn with 0 hp and"
    r" doesn't regenerate"
)
_rows(r"to do so, @ must (?:see|be able to see) the attacker[a-z ]*")


@wording(r"(?:if|when) @ fails a save, (?:it|@) (?:can|may) (?:choose to |instead )?succeed(?: instead)?")
def _legendary_resistance(draft: Draft, label: Label) -> list[Fields]:
    cost = draft.pool(label if label.limit else label._replace(limit={"uses": 3, "per": "day"}))
    return [row("save", {"result": "success"}, **cost)]


@wording(
    r"(?:while it has more than one head, )?@ has advantage on (?:wisdom \(perception\) checks and on )?"
    r"(?:(SCORES) )?saves"
    r"(?: made)? (?:against|to resist|to avoid) (ANY)(?:, and magic can't put (?:@|it) to sleep)?"
)
def _on_saves(_: Draft, __: Label, scores: str, what: str) -> list[Fields]:
    known = rf"{CONDITION}|{KIND}|spells|magic(?:al)?"
    kinds = [{"spells": "spell", "magic": "magical"}.get(each, each) for each in pattern(known).findall(what)]
    plain = (
        r"\b(?:being|and|or|knocked|illusions|disease|as well as to resist|effects?|that would knock it"
        r"|the|conditions?|other)\b|[, ]"
    )
    if not kinds or pattern(f"{known}|{plain}").sub("", what):
        raise UnreadError
    kinds += ["poisoned"] * ("poison" in kinds)
    each_score = [{"with": [each[:3].upper()]} for each in pattern(SCORE).findall(scores)] or [{}]
    return [row("save", _BETTER, {"kind": kinds} | tests) for tests in each_score]


@wording(
    r"@'s weapon attacks are (magical|silvered)(?: and deal an extra HURT on a hit \(included in the"
    r" attacks\))?"
)
def _weapons_are(draft: Draft, _: Label, what: str) -> None:
    for move in draft.moves.values():
        if "to_hit" in move:
            move[what] = True


@wording(
    r"@ regains (DICE) hp at the start of (?:its turn|each of its turns)(?: if it has at least 1 hp)?(?:"
    r" and isn't in sunlight or running water)?"
    r"(?:\. if (?:@|it) takes (KINDS) damage(?: or damage from holy water)?, (?:this|its) [a-z]+ doesn't"
    r" function (?:at the start of|on) (?:@'s|its) next turn)?"
)
def _regenerates(_: Draft, label: Label, points: str, kinds: str) -> list[Fields]:
    stopped = {"name": f"without {label.name}", "ends": "own_turn_end"}
    heals = row("turn_start", {"heal": dice_in(points)}, {"lacks": [stopped["name"]]} if kinds else {})
    stops = row("hurt", {"inflict": stopped, "to": "self"}, {"kind": pattern(KIND).findall(kinds)})
    return [heals, stops] if kinds else [heals]


@wording(r"if @ takes (\d+) damage or less that would reduce it to 0 hp, it is reduced to 1 hp instead")
def _relentless(draft: Draft, label: Label, points: str) -> list[Fields]:
    cost = draft.pool(label if label.limit else label._replace(limit={"uses": 1, "per": "rest"}))
    return [row("fall", {"heal": 1}, {"points_at_most": int(points)}, **cost)]


@wording(
    r"whenever @ is subjected to (KINDS) damage, it (takes no damage and (?:instead )?)?regains a number"
    r" of hp equal to the [a-z]+ damage dealt"
)
def _absorbs(_: Draft, __: Label, kinds: str, unhurt: str) -> list[Fields]:
    return [
        row(
            "take",
            {"heal": "dealt"} | ({"scale": 0} if unhurt else {}),
            {"kind": pattern(KIND).findall(kinds)},
        )
    ]


@wording(
    r"if @ takes (KINDS) damage, it has disadvantage on attack rolls and ability checks until the end of"
    r" its next turn"
)
def _flinches(_: Draft, label: Label, kinds: str) -> list[Fields]:
    shaken = {"name": f"under {label.name}", "ends": "own_turn_end", "abilities": [row("roll", _WORSE)]}
    return [row("hurt", {"inflict": shaken, "to": "self"}, {"kind": pattern(KIND).findall(kinds)})]


@wording(
    r"(?:an?|any) creature that (?:touches @ or hits it|hits @) with a melee attack(?: roll)?(?: while"
    r" within \d+ feet(?: of (?:it|@))?)? takes (HURTS)"
)
def _burns_back(_: Draft, __: Label, damage: str) -> list[Fields]:
    return [row("attacked", {"damage": _sum(damage)}, {"with": ["hit", "melee"]})]


def _sum(damage: str) -> str:
    return " + ".join(damage_in(damage))


@wording(
    r"(?:once per turn, )?@ (?:deals|can deal) an extra (HURT) when it hits T with a weapon attack and has"
    r" advantage on the attack roll,"
    r" or when T is within 5 feet of an ally ANY doesn't have disadvantage on the attack roll"
)
def _sneak_attack(_: Draft, __: Label, damage: str) -> list[Fields]:
    ways = (
        {"with": ["weapon", "advantage"]},
        {"with": ["weapon"], "ally": "near", "without": ["disadvantage"]},
    )
    return [row("deal", {"damage": _sum(damage)}, tests, once=True) for tests in ways]


@wording(
    r"once per turn, @ can deal an extra (HURT) to a creature it hits with a weapon attack if T is within"
    r" 5 feet of an ally ANY"
)
def _beside_an_ally(_: Draft, __: Label, damage: str) -> list[Fields]:
    return [row("deal", {"damage": _sum(damage)}, {"with": ["weapon"], "ally": "near"}, once=True)]


@wording(
    r"if @ surprises a creature and hits it with an attack during the first round of combat, T takes an"
    r" extra (HURT) from the attack"
)
def _surprise_attack(_: Draft, __: Label, damage: str) -> list[Fields]:
    return [row("deal", {"damage": _sum(damage)}, {"with": ["attack"], "other_has": ["surprised"]})]


@wording(
    r"as a bonus action, @ can expend a spell slot to cause its melee weapon attacks to magically deal an"
    r" extra (HURT) to T on a hit"
    r"\. this benefit lasts until the end of the turn(?:\. if @ expends a spell slot of 2nd level or"
    r" higher, .*)?"
)
def _smites(_: Draft, __: Label, damage: str) -> list[Fields]:
    return [row("deal", {"damage": _sum(damage)}, {"with": ["melee", "weapon"]}, slot=1, bonus=True)]


@wording(
    r"if @ (?:moves|flies|swims) at least \d+ feet straight towards? (?:T|a creature) and then hits (?:it"
    r"|T) with (?:an?|its) (WORDS)(?: attack)?"
    r" on the same turn, (?:T takes an extra (HURT)(?:\. if T is a creature, it| and|(?=$)))?(?:T)?"
    r"(?: must succeed on an? (SAVE) or be (?:pushed (?:up to )?\d+ feet(?: away)? and )?knocked prone)?"
    r"(?:\. if T is (?:knocked )?prone, @ can make (?:one|another|an?) (?:attack with its )?(WORDS)(?:"
    r" attack)? against it as a bonus action)?"
)
def _charges(draft: Draft, label: Label, move: str, damage: str, save: str, then: str) -> None:
    first = {"with": ["first turn"]}
    rows = [row("deal", {"damage": _sum(damage)}, first, once=True)] if damage else []
    if save:
        score, dc = save_in(save)
        name = f"{label.name} (knocking down)" if damage else label.name
        rows.append(row("hit", {"inflict": PRONE}, first | {"fails": score, "dc": dc}, once=True, name=name))
    if then:
        follows = draft.moves_called(then)[0]
        only_if = {"other_has": ["prone"], "with": ["first turn", "after attacking"]}
        draft.add(f"{follows['name']} ({label.name})", follows | {"takes": "bonus", "only_if": only_if})
    for each in draft.moves_called(move):
        draft.add_rows(label.name, rows, each)


@wording(
    r"when @ reduces a creature to 0 hp with a melee attack on its turn, (?:@|it) can take a bonus action"
    r" to move up to half its speed and make an? (WORDS) attack"
)
def _rampages(draft: Draft, _: Label, move: str) -> list[Fields]:
    tests = {"other_left_at_most": 0, "with": ["melee"]}
    return [row("hit", {"use": draft.moves_called(move)[0]["name"]}, tests, bonus=True)]


@wording(
    r"immediately after dealing damage to a creature that (?:is|was) already bloodied, @ (?:can )?moves?"
    r" up to half its speed, and it makes one (WORDS) attack"
)
def _presses_the_hurt(draft: Draft, label: Label, move: str) -> list[Fields]:
    do = {"use": draft.moves_called(move)[0]["name"]}
    return [row("hit", do, {"other_has": ["bloodied"]}, bonus=True, **draft.pool(label))]


@wording(
    r"@ adds (\d+) to its ac against one (melee |ranged )?(?:weapon )?attack that would hit it",
    r"trigger: @ is hit by an? (?=(?:melee |ranged )?attack roll[a-z ]*\. response: @ adds (\d+))(melee "
    r"|ranged )?attack roll[a-z ]*\."
    r" response: @ adds \d+ to its ac against (?:that|the) attack, possibly causing (?:it|the attack) to"
    r" miss",
)
def _parries(draft: Draft, label: Label, points: str, reach: str) -> list[Fields]:
    return [row("defend", {"add": int(points)}, {"with": reach.split()}, reaction=True, **draft.pool(label))]


@wording(r"on a miss, @ makes one (WORDS) attack against the triggering creature if within range")
def _ripostes(draft: Draft, label: Label, move: str) -> list[Fields]:
    """The parry leaves a mark, by which the blow after it knows that the reaction went on this attack."""
    parry, mark = draft.rows[-1], {"name": f"ready with {label.name}", "ends": "own_turn_start"}
    if isinstance(parry, str) or parry["on"] != "defend":
        raise UnreadError
    parry["do"] |= {"inflict": mark, "to": "self"}
    blow = {"use": draft.moves_called(move)[0]["name"], "end": [mark["name"]]}
    return [row("attacked", blow, {"has": [mark["name"]]})]


@wording(
    r"(?:when|if) a creature (?:@ can see )?(?:within \d+ feet )?hits (?:@|it) with a melee (?:weapon"
    r" )?attack,"
    r" @ (?:makes|can make) (?:an?|one) (WORDS) attack against (?:it|T|the attacker)"
)
def _strikes_back(draft: Draft, label: Label, move: str) -> list[Fields]:
    do = {"use": draft.moves_called(move)[0]["name"]}
    return [row("attacked", do, {"with": ["hit", "melee"]}, reaction=True, **draft.pool(label))]


@wording(r"trigger: an attack roll hits @\. response: @ uses (WORDS)")
def _answers(draft: Draft, label: Label, move: str) -> list[Fields]:
    do = {"use": draft.moves_called(move)[0]["name"]}
    return [row("attacked", do, {"with": ["hit"]}, reaction=True, **draft.pool(label))]


@wording(
    r"trigger: @ or another creature within \d+ feet makes an ability check or a save\. response: @ adds"
    r" (\d+) to the roll"
)
def _steadies(draft: Draft, label: Label, points: str) -> list[Fields]:
    return [row("save", {"add": int(points)}, reaction=True, **draft.pool(label))]


@wording(r"trigger: another creature @ can see ends its move ANY\. response: @ uses teleport, ANY")
def _follows(*_: object) -> None:
    """It only moves."""


@wording(
    r"@ adheres to anything that touches it\. an? (SIZE or smaller) creature adhered to @ is (?:also"
    r" )?grappled (?:by it )?\(escape dc (\d+)\)"
)
def _adheres(_: Draft, __: Label, who: str, dc: str) -> list[Fields]:
    stuck = {"name": "grappled", "escape": int(dc)}
    return [row("hit", {"inflict": stuck}, gate_of(who) | {"with": ["melee"]})]


@wording(
    r"(?:nonmagical ammunition is destroyed ANY\. )?any nonmagical weapon (?:made of ANY that hits @"
    r" corrodes\. after dealing damage, the weapon )?"
    r"takes a (?:permanent and )?cumulative -1 penalty to (damage|attack) rolls[a-z@ ]*"
    r"(?:\. (?:if its penalty drops|the weapon is destroyed|the penalty can be removed|nonmagical"
    r" ammunition)[^.]*)*"
)
def _corrodes(_: Draft, __: Label, what: str) -> list[Fields]:
    tests = {"with": ["hit", "melee", "weapon"], "without": ["magical"], "other_lacks": list(phrases.UNARMED)}
    worse = row("deal" if what == "damage" else "roll", {"add": -1}, {"with": ["melee", "weapon"]})
    return penalties("attacked", tests, "corroded weapon", {"abilities": [worse]})


@wording(
    r"at the start of each of its turns, @ deals (HURT) to any creature it is grappling or any creature"
    r" grappling it"
)
def _barbs(_: Draft, __: Label, damage: str) -> list[Fields]:
    return [row("foe_turn", {"damage": _sum(damage)}, {"other_has": ["grappled"]})]


@wording(
    r"while in a \d+-foot emanation originating from @, @ and its allies have advantage on attack rolls"
    r" and saves, provided @ isn't incapacitated"
)
def _leads(draft: Draft, label: Label) -> None:
    led = {
        "name": f"under {label.name}",
        "sustained": True,
        "abilities": [row(on, _BETTER) for on in ("roll", "save")],
    }
    draft.add(label.name, {"to": "any", "targets": "all", "takes": "free", "grants": led})


@wording(r"@ has (COUNT) heads")
def _heads(draft: Draft, _: Label, count: str) -> None:
    draft.pools[HEADS] = {
        "size": limits.ROUTINE_STEPS,
        "spent": max(0, limits.ROUTINE_STEPS - count_of(count)),
    }


@wording(
    r"whenever @ takes (\d+) (?:or more damage|damage or more) [io]n a single turn, one of its heads"
    r" dies\. [^.]*\. at the end of [^.]*, (?:it|@) grows two heads"
    r" for each of its heads that died since its last turn, unless it has taken (KINDS) damage since its"
    r" last turn\. @ regains (\d+) hp (for each|when it grows)[a-z ]*"
)
def _regrows(draft: Draft, label: Label, points: str, kinds: str, healed: str, each: str) -> list[Fields]:
    most, seared = 4, {"name": "seared at the neck", "ends": "own_turn_end"}
    draft.pools["Stumps"] = {"size": most, "spent": most}
    if HEADS not in draft.pools:
        raise UnreadError
    grows = [
        row(
            "turn_end",
            {"gain": {HEADS: 2}} | ({"heal": int(healed)} if count == 1 or each == "for each" else {}),
            {"lacks": [seared["name"]]},
            spend="Stumps",
            name=f"Regrowth {count}",
        )
        for count in range(1, most + 1)
    ]
    return [
        row("hurt", {"gain": {HEADS: -1, "Stumps": 1}}, {"points_at_least": int(points)}, once=True),
        row("hurt", {"inflict": seared, "to": "self"}, {"kind": pattern(KIND).findall(kinds)}),
        *grows,
        row("turn_end", {"gain": {"Stumps": -most}}, {"has": [seared["name"]]}),
    ]


def _sets_off(draft: Draft, label: Label, text: str, on: str, tests: Fields) -> list[Fields]:
    effect, is_whole = moves.effect_of(label.name, tuple(text.split(". ")))
    if not is_whole or not effect.is_begun:
        raise UnreadError
    return [row(on, {"use": name}, tests) for name in moves.add(draft, effect, {"takes": "none"})]


@wording(
    r"(?:when @ (?:dies|is reduced to 0 hp|drops to 0 hp), (?:it|its body) (?:explodes|bursts|shatters"
    r"|erupts)(?:, and|[^.$\[]*\.)|@ explodes when it dies\.) (.*)"
)
def _bursts(draft: Draft, label: Label, text: str) -> list[Fields]:
    return _sets_off(draft, label, text, "fall", {})


@wording(
    r"at the (EDGE) of each of (?:@'s|its) turns, (each creature [^.]*(?:\. creatures and flammable"
    r" objects[^.]*)?)"
)
def _radiates(draft: Draft, label: Label, edge: str, text: str) -> list[Fields]:
    return _sets_off(draft, label, text, "turn_end" if edge == "end" else "turn_start", {})


@wording(r"the first time it enters a creature's space on a turn, T takes (.*)")
def _overruns(draft: Draft, label: Label, text: str) -> None:
    effect, is_whole = moves.effect_of(label.name, (f"one creature takes {text}",))
    if not is_whole:
        raise UnreadError
    moves.add(draft, effect, {"takes": "free", "tags": ["melee"]})


def _aura(draft: Draft, label: Label, text: str, is_reaction: bool) -> None:
    """What befalls a foe as their turn starts."""
    feet = pattern(r"starts its turn (?:within|in an?) (\d+)|(\d+)-foot").search(text)
    text = pattern(r"(?:trigger: (ANY)\. response, (SAVE)), the triggering creature").sub(r"\2, \1", text)
    text = pattern(
        r"^(?:when|if) a creature ANY starts its turn ANY, (?=@ can force)|^when a creature ANY starts its"
        r" turn ANY\. |, unless @ is incapacitated"
    ).sub("", text)
    effect, is_whole = moves.effect_of(label.name, tuple(text.split(". ")))
    if not (is_whole and effect.is_begun):
        raise UnreadError
    tests = (
        effect.move["only_if"]
        | _ABLE
        | ({"with": ["near"]} if feet and int(feet[1] or feet[2]) <= _NEAR_FEET else {})
    )
    spared, mark = moves.inured(effect)
    tests = joined(tests, spared) if effect.inures else tests
    rows = [each for outcome in effect.outcomes for each in effect.rows_of(outcome, "foe_turn")]
    if rows and effect.first.hold.worse:
        # It begins in their turn, and the save is repeated in the one after.
        stage = rows[0]["do"]["inflict"]
        name = f"struck by {label.name}"
        later = [
            row("turn_end", {"inflict": stage}, {"lacks": effect.first.hold.worse.names[:1]}),
            row("turn_end", {"end": [name]}),
        ]
        rows[0]["do"]["inflict"] = {"name": name, "counts_as": stage["counts_as"], "abilities": later}
    if rows and effect.inures:
        rows.append(
            row(
                "foe_turn",
                mark,
                {} if effect.inures == "always" and not is_reaction else {"last_save": "passed"},
            )
        )
    is_avoidable = any(label.name in each.name and "avert" in each.text for each in draft.block.traits)
    tests = {"other_has": ["yet to act"]} | tests if is_avoidable else tests
    rows = [each | {"if": joined(each["if"], tests)} for each in rows]
    if rows and is_reaction:
        rows[0]["reaction"] = True
    if rows and is_avoidable:
        # A foe meets the gaze once, and then fights with averted eyes.
        rows.append(row("defend", {"best_of": 2}, {"other_lacks": ["yet to act"]}))
    draft.add_rows(label.name, rows)


def is_worded(sentences: tuple[str, ...]) -> bool:
    text = ". ".join(sentences)
    return any(pattern(rf"(?:{written})(?:\. |$)").match(text) for written, _ in _WORDINGS)


def read(draft: Draft, label: Label, sentences: tuple[str, ...], *, is_reaction: bool = False) -> None:
    text = ". ".join(sentences)
    if pattern(
        r"creature[^.]* starts its turn (?:within|in) |(?:enemy|humanoid) that starts its turn"
    ).search(text):
        _aura(draft, label, text, is_reaction)
        return
    had, place = len(draft.rows), 0
    while place < len(text):
        for written, reader in _WORDINGS:
            if found := pattern(rf"(?:{written})(?:\. |$)").match(text, place):
                draft.add_rows(label.name, reader(draft, label, *found.groups("")) or [])
                place = found.end()
                break
        else:
            sentence = text[place:].partition(". ")[0]
            start, place = place, place + len(sentence) + 2
            if idle.bears(sentence):
                # Words that were not read may be a limit on those that were.
                if pattern(r"\b(?:this trait|doesn't|can't|unless|only|except)\b").search(text[start:]):
                    del draft.rows[had:]
                raise UnreadError


def known_by_name(label: Label, sentences: tuple[str, ...]) -> str | None:
    """A known trait that is printed by its name alone, or is told in a few words of its author's own."""
    text = " ".join(sentences)
    name = names.find(label.name, known_traits())
    if name is None or not text:
        return name
    signs = _TOLD.get(name)
    is_told = signs and len(sentences) <= 2 and all(re.search(sign, text) for sign in signs)
    return name if is_told and not re.search(r"[\[$]", text) and not is_worded(sentences) else None
