"""The phrases that an attack or a save is made of. A sentence is played only if all of it is such phrases."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from upperhand.formats.stat_blocks import idle, whom
from upperhand.formats.stat_blocks.effects import PRONE, Effect, Hold, Outcome, penalties, row
from upperhand.formats.stat_blocks.whom import UnreadError
from upperhand.formats.stat_blocks.wording import (
    CONDITION,
    SCORE,
    Fields,
    count_of,
    damage_in,
    dice_in,
    pattern,
    save_in,
)

Reader = Callable[..., object]
_PHRASES: list[tuple[str, Reader]] = []
_BETWEEN = (
    r"(?:[ ,;:]+|(?:and|plus|T|it|also|then|in addition|additionally|but|which|an? (?:[a-z]+ed"
    r" )?creature)\b(?!'))*"
)
# A condition that lasts longer than this outlasts the fight.
_MOST_MINUTES = 10
_IS = "(?:is|be|are|becomes?|becoming|falls?)(?: also| instead| instantly| magically| knocked)*"
_UNTIL = r"(?:until|before) the (EDGE) of (its|T's|@'s|their) (next )?turn"
_TRY = r"(?:as an action|takes? (?:an|its) action|taking an action|uses? (?:an|its) action)"
_CHECK = r"dc (\d+) SCORES(?: \([a-z ]+\))?(?: or SCORES(?: \([a-z ]+\))?)?(?: check)?"


def phrase(*written: str) -> Callable[[Reader], Reader]:
    def keep(reader: Reader) -> Reader:
        _PHRASES.extend((each, reader) for each in written)
        return reader

    return keep


@cache
def _compiled() -> list[tuple[Callable[[str, int], re.Match[str] | None], Reader]]:
    return [(pattern(written).match, reader) for written, reader in _PHRASES]


@lru_cache(maxsize=4096)
def _parsed(sentence: str) -> tuple[tuple[tuple[Reader, tuple[str, ...]], ...], bool]:
    """The longest phrase at each place, and whether they reach the end."""
    found, place = list[tuple[Reader, tuple[str, ...]]](), 0
    while place < len(sentence):
        between = pattern(_BETWEEN).match(sentence, place)
        after, end = between.end() if between else place, place
        if after == len(sentence):
            break
        for start in dict.fromkeys(
            (place + len(sentence[place:]) - len(sentence[place:].lstrip(" ,;:")), after)
        ):
            for matches, reader in _compiled():
                match = matches(sentence, start)
                if match and match.end() > end and not _splits_a_word(sentence, match.end()):
                    end, best = match.end(), (reader, match.groups(""))
        if end == place:
            return tuple(found), False
        found.append(best)
        place = end
    return tuple(found), True


def _splits_a_word(sentence: str, place: int) -> bool:
    return place < len(sentence) and sentence[place - 1 : place + 1].isalnum()


def read(effect: Effect, sentences: tuple[str, ...]) -> bool:
    """Whether all was read. It stops at a sentence that is not, since the rest may hang on that."""
    is_read = True
    for sentence in sentences:
        if (effect.is_begun and idle.is_ruled_out(sentence)) or (
            effect.is_past and sentence.startswith("while ")
        ):
            continue
        phrases, is_whole = _parsed(sentence)
        try:
            if is_whole:
                for reader, groups in phrases:
                    reader(effect, *groups)
            elif not effect.is_begun and not idle.bears(sentence):
                whom.spread(effect.move, sentence)
            elif not effect.is_begun and not pattern(r"[\[$]|\b(?:if|when|while|only|unless)\b").search(
                sentence
            ):
                whom.spread(effect.move, sentence)
                is_read = False
            else:
                _salvage(effect, sentence, phrases)
                raise UnreadError
        except UnreadError:
            is_read = False
            break
    if not is_read:
        effect.forget_doubtful()
    return is_read


def _salvage(effect: Effect, sentence: str, phrases: tuple[tuple[Reader, tuple[str, ...]], ...]) -> None:
    """The damage that a sentence opens with stands, whatever is joined on to it."""
    if pattern(
        r"(?:hit: |failure: |[^\[]*SAVE(?:,? taking| or take) )?HURTS(?:,| and| or| on a failed)"
    ).match(sentence):
        for reader, groups in phrases:
            if reader not in (_damage, _save, _subject_saves, _taking, _failure, _nothing):
                break
            reader(effect, *groups)


# Saves, and what they lead to.

_MUST = (
    r"(?:(?:must|then) )*(?:makes?|succeed on)(?: on)? an? (SAVE)(?: against (?:this magic|disease|poison"
    r"|being magically petrified))?(?: or\b)?"
)


@phrase(
    _MUST,
    r"(?:if ANY, )?(?:@ can )?force (?:T|it) to make an? (SAVE)(?: if @ isn't incapacitated(?: and can see"
    r" T)?)?",
)
def _save(effect: Effect, save: str) -> None:
    effect.ask(save_in(save))


@phrase(rf"((?:each|any|one|every|all|up to|creatures|a creature)\b[^$\[]{{0,200}}?),? {_MUST}")
def _subject_saves(effect: Effect, who: str, save: str) -> None:
    if effect.is_begun:
        raise UnreadError
    whom.aim(effect.move, who)
    effect.ask(save_in(save))


@phrase(r"(SAVE)(?:,| \(|$)([^$\[]*)$")
def _save_first(effect: Effect, save: str, who: str) -> None:
    if not effect.is_begun:
        whom.aim(effect.move, who)
    effect.ask(save_in(save))


@phrase(
    r"@ (?:targets|kisses|fixes its gaze on|slams) ((?:one|an?|up to|creatures)\b[^$\[]*)$",
    r"@ throws ([^$\[]*) to a space ANY$",
)
def _targets(effect: Effect, who: str) -> None:
    whom.aim(effect.move, who)


@phrase(r"(?:first )?failure:", r"on a (?:failed save|failure)", r"if (?:T|it) fails(?: the save)?,")
def _failure(effect: Effect) -> None:
    if effect.hold.worse is not None:
        effect.hold = effect.hold.worse
    effect.is_failing = bool(effect.saved)


@phrase(r"second failure:")
def _second_failure(effect: Effect) -> None:
    _once_more(effect)
    _failure(effect)


@phrase(
    r"(?:must )?repeats? the save at the end of its next turn(?: if it is still restrained)?",
    r"(?:when|at which point) it repeats the save",
)
def _once_more(effect: Effect) -> None:
    if effect.hold.worse is None:
        effect.hold.label, effect.hold.worse = f"failing against {effect.name}", Hold()


@phrase(r"becoming (CONDITIONS) on a failure or ending the effect on a success")
def _or_worse(effect: Effect, names: str) -> None:
    _failure(effect)
    _conditions(effect, names)


@phrase(r"failure by 5 or more:", r"if (?:the save fails|(?:T|it) fails(?: the save)?) by 5 or more,")
def _badly(effect: Effect) -> None:
    before = effect.saved.hold
    effect.open({"last_save": "failed by 5"})
    effect.now.hold.fields = {word: before.fields[word] for word in ("save", "dc") if word in before.fields}


@phrase(r"if its save result is (\d+) or lower,")
def _result_at_most(effect: Effect, result: str) -> None:
    if effect.repeat()["dc"] - int(result) != 5:
        raise UnreadError
    _badly(effect)


@phrase(r"otherwise, a creature that fails the save")
def _merely_failed(effect: Effect) -> None:
    effect.hold = effect.saved.hold


@phrase(r"for the same duration", r"while poisoned in this way$")
def _as_long(effect: Effect) -> None:
    effect.hold.fields = effect.saved.hold.fields | effect.hold.fields


@phrase(r"(?:taking|takes?) (HURTS) on a (?:failed save|failure|failed one)")
def _taking(effect: Effect, damage: str) -> None:
    effect.saved.damage += damage_in(damage)


@phrase(
    r"(?:or )?half(?: as much| that| the)?(?: damage)? on a (?:successful (?:one|save)|success)",
    r"success: half damage(?: only)?",
    r"(?:on a success(?:ful save)?|if the save is successful),? WHO takes (?:only )?half (?:as much|the)(?:"
    r" [a-z]+)? damage"
    r"(?:(?:,|,? and|,? but) (?:isn't|is not) (?:knocked |pushed |flung )?[a-z]+(?: or knocked prone)?)?",
)
def _half(effect: Effect) -> None:
    effect.saved.do["half"] = True


@phrase(r"if ANY is successful,? or (?:if )?the effect ends for it, WHO is immune to ANY hours")
def _inures_anyway(effect: Effect) -> None:
    effect.inures = "always"


@phrase(
    r"(?:success:|on a successful save,|if ANY(?:successful|succeeds|successfully saves)ANY,|T that "
    r"(?:succeeds on the save|successfully saves))"
    r"(?: WHO)? is immune to ANY (?:hours?|day)"
)
def _inures(effect: Effect) -> None:
    effect.inures = "passed"


@phrase(r"if (?:T|it) (?:is|has) ([^,$\[]{1,120}),", r"if (SIZE or smaller),")
def _gate(effect: Effect, who: str) -> None:
    effect.gate(whom.gate_of(who))


@phrase(r"otherwise(?=,? (?:(?:T|it) )?takes \[)")
def _otherwise(effect: Effect) -> None:
    """Its row comes after the one that slays, and so finds only the others."""
    if not effect.now.do.get("slay"):
        raise UnreadError
    effect.open({})


# Damage and death.


@phrase(r"(?:takes? (?:an (?:extra|additional) )?)?(HURTS)(?: of the type chosen for the WORDS trait)?")
def _damage(effect: Effect, damage: str) -> None:
    if not effect.is_begun:
        raise UnreadError
    effect.now.damage += damage_in(damage)


@phrase(
    r"(?:each creature|each enemy|one creature)([^$\[]{0,150}?) takes (HURTS)(?: unless @ is incapacitated)?"
)
def _sure_damage(effect: Effect, who: str, damage: str) -> None:
    if effect.is_begun:
        raise UnreadError
    whom.aim(
        effect.move, f"each creature{who}" if " within " in who or " in " in who else f"one creature{who}"
    )
    effect.is_begun = True
    effect.now.damage += damage_in(damage)


@phrase(
    r"(one SIZE or smaller) object held or creature grappled by @ is thrown up to (\d+) feet in a random"
    r" direction and knocked prone$"
)
def _thrown(effect: Effect, who: str, feet: str) -> None:
    whom.aim(effect.move, f"{who} grappled creature")
    effect.is_begun = effect.now.is_prone = True
    effect.now.damage.append(f"{int(feet) // 10}d6 bludgeoning")


@phrase(r"or (HURT) if (?:@ has half (?:of )?its hp or fewer|@ is bloodied)")
def _if_bloodied(effect: Effect, damage: str) -> None:
    effect.instead(damage_in(damage)[0], "bloodied", {"has": ["bloodied"]}, {"lacks": ["bloodied"]})


@phrase(r"or (HURT) while enlarged")
def _if_enlarged(effect: Effect, damage: str) -> None:
    effect.instead(damage_in(damage)[0], "enlarged", {"has": ["enlarged"]}, {"lacks": ["enlarged"]})


@phrase(r"or (HURT) if T is (CONDITIONS)(?: by @)?")
def _if_held(effect: Effect, damage: str, names: str) -> None:
    held = pattern(CONDITION).findall(names)
    effect.instead(damage_in(damage)[0], held[0], {"other_has": held}, {"other_lacks": held})


@phrase(r"or (HURT) if (?:@|the attack roll) had advantage(?: on the attack roll)?")
def _if_advantage(effect: Effect, damage: str) -> None:
    effect.instead(damage_in(damage)[0], "advantage", {"with": ["advantage"]}, {"without": ["advantage"]})
    if effect.ways.pop("advantage", None):
        raise UnreadError


@phrase(r"(HURT) if the attack roll had advantage")
def _more_with_advantage(effect: Effect, damage: str) -> None:
    effect.add_if(damage_in(damage)[0], {"with": ["advantage"]})


@phrase(r"in melee,? or (HURT) at range")
def _at_range(effect: Effect, damage: str) -> None:
    if "ranged" not in effect.ways or not effect.first.damage:
        raise UnreadError
    effect.ways["ranged"]["swap"] = (effect.first.damage[-1], damage_in(damage)[0])


@phrase(r"or (HURT) with shillelagh(?: or if wielded with two hands)?")
def _shillelagh(effect: Effect, damage: str) -> None:
    effect.first.damage[:1], effect.move["magical"] = damage_in(damage), True


@phrase(r"if @ scores a critical hit, it rolls damage dice three times, instead of twice")
def _triple(effect: Effect) -> None:
    effect.rows.append(row("deal", {"dice": 3}, {"with": ["critical"]}))


@phrase(r"dies?$", r"drops? to 0 hp$")
def _slain(effect: Effect) -> None:
    effect.now.do["slay"] = True


@phrase(
    r"(?:have )?(?:its|T's) hp maximum (?:is reduced|reduced|decreases) by an amount equal to the "
    r"(?:([a-z]+) )?damage"
    r"(?: taken| dealt)?"
)
def _drains(effect: Effect, kind: str) -> None:
    parts = [each for each in effect.first.damage if kind and each.endswith(kind)]
    if parts and parts != effect.first.damage:
        if effect.now is not effect.first:
            raise UnreadError
        effect.first.damage = [each for each in effect.first.damage if each not in parts]
        effect.open({})
        effect.now.damage = parts
        if effect.rolls:
            effect.add_if(
                " + ".join(each.split("+")[0].split()[0] + f" {kind}" for each in parts),
                {"with": ["critical"]},
            )
    effect.now.do["drain"] = True


@phrase(r"@ regains hp equal to (?:that amount|the damage (?:dealt|taken|T takes))")
def _feeds(effect: Effect) -> None:
    effect.now.do["heal"] = "dealt"


# Conditions.


@phrase(
    rf"{_IS} (CONDITIONS)(?: by (?:@|it|webbing)| instead of the restrained condition|, instead of the"
    r" restrained condition)?",
    r"(?:knocked )?(CONDITIONS)(?: by @)?",
)
def _conditions(effect: Effect, names: str) -> None:
    if not effect.is_begun:
        raise UnreadError
    for name in pattern(CONDITION).findall(names):
        if name == "prone":
            effect.now.is_prone = True
        else:
            effect.hold.names.append(name)


@phrase(
    r"(?:by it )?\(escape dc (\d+)\)",
    rf"(?:WHO (?:can |must )?(?:try to escape by )?)?(?:can )?{_TRY}ANY {_CHECK}[^$\[]*$",
    rf"can try to escape by taking an action to make a {_CHECK}",
)
def _escape(effect: Effect, dc: str) -> None:
    effect.hold.fields.setdefault("escape", int(dc))


@phrase(
    r"(?:any creature|a creature within 5 feet of @|the wound closes after 1 minute, after a spell"
    rf" restores hp to T, or after T or a creature within 5 feet of it) ANY{_TRY}ANY {_CHECK}[^$\[]*$",
    rf"a creature within 5 feet of @ can pull ANY {_CHECK}[^$\[]*$",
)
def _freed(effect: Effect, dc: str) -> None:
    _escape(effect, dc)


@phrase(r"until the (?:web|webbing|rope|net) is destroyed[^$\[]*$")
def _until_cut(effect: Effect) -> None:
    effect.hold.fields["escape"] = effect.repeat()["dc"]


@phrase(
    r"instead of dealing damage, @ can grapple T \(escape dc (\d+)\)",
    r"@ can give it the grappled condition \(escape dc (\d+)\) instead of dealing damage",
)
def _grapples_instead(effect: Effect, dc: str) -> None:
    effect.open(dict(effect.now.tests))
    effect.hold.names, effect.hold.fields["escape"] = ["grappled"], int(dc)
    effect.ways["grapple"] = {"instead": effect.now}


@phrase(
    r"from (?:one of (COUNT)|both|all)[a-z@' ]*?(?=,|$)",
    r"@ has (COUNT) WORDS, each of which can grapple (?:only )?one (?:target|creature)(?: at a time)?",
    r"@ (?:can't (?!use the same)[a-z ]+ (?:another target|other targets)|can (?:bite|attack) only T)()",
    r"if @ isn't already [a-z]+ing a creature()",
    r"(?:@|an? [a-z]+) can (?:have|smother|grapple) (?:only|up to) (COUNT) ANY at (?:a|one) time",
    r"@ can grapple one large creature or up to (COUNT) ANY at (?:a|one) time(?: with [a-z]+)?",
)
def _at_once(effect: Effect, count: str) -> None:
    effect.hold.fields["at_once"] = count_of(count or "one")


@phrase(r"if it is an? (SIZE or smaller) creature and @ doesn't have (COUNT) other creatures grappled")
def _if_small_enough(effect: Effect, who: str, count: str) -> None:
    hold, effect.now.hold = effect.hold, Hold()
    effect.open(whom.gate_of(who))
    effect.hold = effect.now.hold = hold
    _at_once(effect, count)


@phrase(r"has advantage on attack rolls to do so")
def _bites_the_held(effect: Effect) -> None:
    effect.rows.append(row("roll", {"best_of": 2}, {"other_has": ["grappled"]}))


@phrase(r"@ can automatically hit T with its [a-z]+")
def _hits_the_held(effect: Effect) -> None:
    effect.rows.append(row("roll", {"result": "success"}, {"other_has": ["grappled"]}))


@phrase(r"if @ is in object form, T is subjected to its [a-z]+ trait")
def _by_trait(_: Effect) -> None:
    """The trait gives its own row."""


@phrase(
    r"(?:(?:these effects last|this effect lasts|otherwise, the effect lasts) )?(?:for )?(?:(\d+)"
    r"|\[(\d+)d(\d+)\]|one) (round|minute|hour|day)s?\b(?: or until @ (?:dies|is destroyed)[^$\[]*$)?",
    r"after (1)()() (minute), it succeeds automatically",
)
def _for(effect: Effect, number: str, count: str, size: str, unit: str) -> None:
    length = int(count) * (int(size) + 1) // 2 if count else int(number or 1)
    if unit == "round" or (unit == "minute" and length <= _MOST_MINUTES):
        effect.hold.lasts(rounds=length * (10 if unit == "minute" else 1))


@phrase(rf"(?:this effect lasts )?{_UNTIL}")
def _until(effect: Effect, edge: str, whose: str, following: str) -> None:
    is_source = whose == "@'s" and effect.aids != "self"
    ends = f"{'source' if is_source else 'own'}_turn_{'end' if edge == 'end' else 'start'}"
    effect.hold.lasts(ends=ends, **({} if following else {"rounds": 0}))


@phrase(
    r"(?:can |must )?(?:also )?repeats? (?:the|this|its) save (?:at the end of|on) (?:each of its turns"
    r"|its turns?)",
    r"at the end of each of its turns, WHO (?:can )?repeats? the save",
)
def _repeats(effect: Effect) -> None:
    tests = effect.repeat()
    for hold in (effect.hold, effect.saved.hold):
        hold.fields |= {"save": tests["passes"], "dc": tests["dc"]}


@phrase(r"with disadvantage if @ is within line of sight")
def _repeats_badly(effect: Effect) -> None:
    effect.hold.rows.append(
        row("save", {"worst_of": 2}, {"kind": effect.hold.names[:1], "with": ["own turn"]})
    )


@phrase(
    r"each time @ or ANY do anything harmful to T, it can repeat the save",
    r"whenever T takes damage, (?:T|it) can repeat the save",
    r"it doesn't avoid opportunity attacks.* whenever it takes damage from a source other than @, T (?:can"
    r" )?repeats? the save",
)
def _repeats_when_hurt(effect: Effect) -> None:
    effect.hold.ends_on.append(("hurt", effect.repeat()))


@phrase(
    r"(?:or )?(?:until|ends early if|wakes up if|this effect ends for (?:T|a creature) if) (?:T|it) takes "
    r"(?:any )?damage"
    r"(?:,? or (?:if |until )?(?:someone|another creature|a creature|it ends its turn with @)[^$\[]*$)?"
)
def _until_hurt(effect: Effect) -> None:
    effect.hold.ends_on.append(("hurt", {}))


@phrase(
    r"the [a-z]+ lasts (?:as long as @ maintains concentration|until @'s concentration on it ends)[^$\[]*$"
)
def _needs_focus(effect: Effect) -> None:
    effect.move["concentration"] = True


@phrase(r"(creatures within \d+ feet of @)ANY, (?=can't regain hp)")
def _all_within(effect: Effect, who: str) -> None:
    whom.aim(effect.move, who)
    effect.is_begun = True


@phrase(r"until the song ends")
def _while_kept_up(effect: Effect) -> None:
    effect.hold.fields["sustained"] = True


@phrase(
    r"(?:takes?|loses?) (HURTS)(?: hp)? at the (EDGE) of TURNS(?: due to an? WORDS wound)?",
    r"at the (?=EDGE of TURNS, (?:WHO|each target grappled by it) takes (HURTS))(EDGE) of TURNS, (?:WHO"
    r"|each target grappled by it) takes HURTS",
)
def _ongoing(effect: Effect, damage: str, edge: str) -> None:
    on = "turn_end" if edge == "end" else "turn_start"
    effect.hold.rows.append(row(on, {"damage": " + ".join(damage_in(damage))}))


@phrase(r"must succeed on an? (SAVE) at the start of TURNS or take (HURTS)")
def _ongoing_unless_saved(effect: Effect, save: str, damage: str) -> None:
    score, dc = save_in(save)
    tests = {"fails": score, "dc": dc}
    effect.hold.rows.append(row("turn_start", {"damage": " + ".join(damage_in(damage))}, tests))


@phrase(r"each time @ hits T with this attack, the damage dealt by the wound increases by (HURT)")
def _deepens(effect: Effect, damage: str) -> None:
    wound = f"under {effect.name}"
    deeper = {"abilities": [row("turn_start", {"damage": damage_in(damage)[0]}, {"has": [wound]})]}
    effect.rows += penalties("hit", {"other_has": [wound]}, f"deeper {effect.name}", deeper)


@phrase(r"ignites|catches fire", r"until (?:someone|T|a creature) takes an action to douse (?:the fire|@)")
def _ignites(effect: Effect) -> None:
    effect.hold.label, effect.hold.fields["escape"] = "burning", 1


@phrase(r"starts? burning", r"creatures and flammable objects in the emanation start burning")
def _burning(effect: Effect) -> None:
    _ignites(effect)
    _ongoing(effect, "[1d4 fire]", "start")


def _gives(written: str, *rows: Fields) -> None:
    phrase(written)(lambda effect, *_: effect.hold.rows.extend(rows))


def _barred(*bars: str) -> Fields:
    return row("always", {"bars": list(bars)})


_WORSE = {"worst_of": 2}
_gives(r"can't regain hp(?! except| unless)", _barred("healing"))
_gives(r"can't (?:take|use) reactions", _barred("reactions"))
_gives(r"can't take a bonus action or reaction", _barred("reactions", "bonus"))
_gives(r"is transported to a harmless demiplane", _barred("targeting"))
_gives(r"can't cast spells(?: with a verbal component)?", _barred("spells"))
_gives(r"can't make more than one attack on its turn", _barred("multiattack"))
_gives(
    r"can (?:take|use) either an action or a bonus action on its turn, (?:but )?not both", _barred("bonus")
)
_gives(r"has total cover against attacks and other effects outside (?:of )?@", _barred("targeting"))
_gives(
    r"(?:has|have|suffer) disadvantage on (?:all )?attack rolls(?: and ability checks)?", row("roll", _WORSE)
)
_gives(r"(?:has|have) disadvantage on ability checks and attack rolls", row("roll", _WORSE))
_gives(r"has advantage on attack rolls", row("roll", {"best_of": 2}))
_gives(
    r"(?:has|have) disadvantage on strength-based (?:d20 tests|\[1d20\] tests|attack rolls, strength"
    r" checks, and strength saves)",
    row("roll", _WORSE, {"with": ["melee", "weapon"]}),
    row("save", _WORSE, {"kind": ["STR"]}),
)
_gives(
    r"has disadvantage on saves to maintain concentration", row("save", _WORSE, {"kind": ["concentration"]})
)


@phrase(
    r"(?:has|have|makes) (dis)?(?:advantage on )?(?:strength checks and )?(SCORES) saves(?: and all"
    r" ability checks| with advantage)?"
)
def _on_saves(effect: Effect, worse: str, scores: str) -> None:
    kinds = [each[:3].upper() for each in pattern(SCORE).findall(scores)]
    effect.hold.rows.append(row("save", _WORSE if worse else {"best_of": 2}, {"kind": kinds}))


@phrase(r"has disadvantage on the next attack roll it makes")
def _next_attack_worse(effect: Effect) -> None:
    effect.hold.rows.append(row("roll", _WORSE))
    effect.hold.ends_on += [(on, {"with": ["attack"]}) for on in ("hit", "miss")]


@phrase(rf"the next attack roll made against T {_UNTIL} has advantage")
def _next_defence_worse(effect: Effect, *until: str) -> None:
    effect.hold.rows.append(row("defend", _WORSE))
    effect.hold.ends_on.append(("attacked", {}))
    _until(effect, *until)


@phrase(r"@ has advantage on the next attack roll it makes before the end of this turn")
def _presses_on(effect: Effect) -> None:
    name = f"pressing with {effect.name}"
    rows = [row("roll", {"best_of": 2}), row("miss", {"end": [name]})]
    given = {"name": name, "ends": "own_turn_end", "rounds": 0, "abilities": rows}
    effect.rows.append(row("hit", {"inflict": given, "to": "self"}))


@phrase(r"subtracts (DICE) from its damage rolls")
def _weaker(effect: Effect, dice: str) -> None:
    effect.hold.rows.append(row("deal", {"add": f"-{dice_in(dice)}"}))


@phrase(
    r"rolls (DICE) whenever it makes an ability check or attack roll and subtracts the number rolled from"
    r" the \[1d20\] test"
)
def _clumsier(effect: Effect, dice: str) -> None:
    effect.hold.rows.append(row("roll", {"add": f"-{dice_in(dice)}"}))


@phrase(r"takes a (-\d) penalty to (?:its )?ac", r"its ac increases by (\d)")
def _armor(effect: Effect, points: str) -> None:
    effect.hold.rows.append(row("defend", {"add": int(points)}))


@phrase(
    r"(?:if T is wearing nonmagical metal armor, its armor is partly corroded and|nonmagical armor worn by"
    r" T(?: is partly dissolved and)?)"
    r" takes a (?:permanent and cumulative )?-1 penalty to the ac it offers",
    r"the object takes a -1 penalty to the ac it offers \(armor\) or to its attack rolls \(weapon\)",
    r"if the object touched is either metal armor or a metal shield ANY -1 penalty to the ac it offers",
)
def _corrodes(effect: Effect) -> None:
    effect.rows += penalties("hit", {"other_lacks": list(UNARMED)}, "corroded armor", {"armor": -1})


@phrase(r"if the object is being worn or carried by a creature, T can make a (SAVE) to avoid @'s touch")
def _spares_the_gear(effect: Effect, save: str) -> None:
    effect.move["tags"] = ["melee"]
    effect.ask(save_in(save))


@phrase(
    r"(?:T|it) rolls (?:a )?\[1d8\] to determine what it does during (?:its|the current) turn.*",
    r"rolls (?:a )?\[1d8\] to determine what it does during (?:its|the current) turn.*",
)
def _confused(effect: Effect) -> None:
    effect.hold.rows.append(_barred("multiattack", "spells"))
    effect.hold.fields.setdefault("ends", "own_turn_start")
    dazed = {"name": f"dazed by {effect.name}", "stuns": True, "ends": "own_turn_end", "rounds": 0}
    effect.outcomes.append(Outcome({"last_save": "failed", "chance": 75}, do={"inflict": dazed}))


# Swallowing.

UNARMED = ("aberration", "beast", "dragon", "elemental", "monstrosity", "ooze", "plant")


@phrase(r"@ makes one (WORDS) attack against (an? SIZE or smaller) (?:creature|target) it is grappling")
def _bites_again(effect: Effect, move: str, who: str) -> None:
    whom.aim(effect.move, f"{who} grappled creature")
    effect.borrows, effect.is_begun = move, True


@phrase(r"(?:is|be) (?:also )?(swallowed|engulfed)(?: by @)?", r"@ (swallow)s T")
def _swallowed(effect: Effect, how: str) -> None:
    effect.hold.label = how.removesuffix("ed") + "ed"
    effect.hold.fields["sustained"] = True


@phrase(r"@ engulfs (an? SIZE or smaller creature grappled) by it")
def _engulfs(effect: Effect, who: str) -> None:
    whom.aim(effect.move, who)
    effect.is_begun = True
    _swallowed(effect, "engulfed")
    effect.hold.rows.append(row("turn_start", {"end": ["engulfed"]}, {"lacks": ["grappled"]}))


@phrase(r"(?:the grapple(?:d condition)? ends|(?:is )?no longer grappled)")
def _lets_go(effect: Effect) -> None:
    effect.now.do |= {"end": ["grappled"], "to": "other"}


@phrase(
    r"if @ takes (\d+) damage or more on a single turn from ANY, @ must succeed on an? (SAVE) at the end"
    r" of that turn or regurgitate [^$\[]*$"
)
def _retches(effect: Effect, points: str, save: str) -> None:
    score, dc = save_in(save)
    tests = {"points_at_least": int(points), "other_has": ["swallowed"]}
    sick = {"inflict": {"name": "throwing up", "ends": "own_turn_start"}, "to": "self"}
    out = {"end": ["swallowed"], "inflict": PRONE, "to": "other"}
    effect.own += [
        row("hurt", sick, tests | {"fails": score, "dc": dc}, name="Regurgitate", once=True),
        row("hurt", out, tests | {"last_save": "failed"}, name="Regurgitated", once=True),
    ]


# Help for its own side.


def _helps(effect: Effect, to: str) -> None:
    if effect.is_begun and not effect.aids:
        raise UnreadError
    effect.aids, effect.is_begun = effect.aids or to, True


@phrase(r"@ touches another creature(?: with its [a-z]+)?$")
def _touches(effect: Effect) -> None:
    _helps(effect, "others")


@phrase(
    r"@ (?:creates a ANY around itself or another|targets itself or one|or one) creature ANY(?:of it"
    r"(?:self)?$|hear it)"
)
def _anyone(effect: Effect) -> None:
    _helps(effect, "any")


@phrase(r"(@ )?(?:magically )?regains (DICE) hp")
def _heals(effect: Effect, own: str, dice: str) -> None:
    _helps(effect, "self" if own else "any")
    effect.move["heals"] = dice_in(dice)


@phrase(
    r"is freed from any ([a-z, ]+)$",
    r"the touch removes all diseases and neutralizes all (poison)s afflicting T",
)
def _cures(effect: Effect, what: str) -> None:
    ends = [name for name in ("poisoned", "blinded", "deafened") if name[:4] in what]
    effect.rows += [row("hit", {"end": ends})] * bool(ends)


@phrase(r"(@ )?gains (DICE) temporary hp")
def _heartens(effect: Effect, own: str, dice: str) -> None:
    _helps(effect, "self" if own else "any")
    effect.rows.append(row("hit", {"gain": {"Temporary": dice_in(dice)}}))


@phrase(r"(@ )?(?:magically )?gains a \+(\d) bonus to (?:its )?ac")
def _guards(effect: Effect, own: str, points: str) -> None:
    _helps(effect, "self" if own else "any")
    _armor(effect, points)


@phrase(r"can use its ([a-z]+) attack as a bonus action")
def _hastens(effect: Effect, move: str) -> None:
    effect.hold.label, effect.allows = "hastened", move


@phrase(
    r"@ (?:and its light )?(?:magically )?(?:turns|becomes?|is) invisible until (?:it|@'s"
    r" concentration)\b[^$\[]*$"
)
def _vanishes(effect: Effect) -> None:
    _helps(effect, "self")
    effect.move["concentration"], effect.hold.names = True, ["invisible"]
    effect.hold.ends_on += [("hit", {}), ("miss", {})]


@phrase(r"@ magically increases in size[^$\[]*$")
def _grows(effect: Effect) -> None:
    _helps(effect, "self")
    effect.hold.label = "enlarged"


@phrase(r"@ can utter a special command or warning whenever ANY makes an attack roll or a save$")
def _leads(effect: Effect) -> None:
    _helps(effect, "others")
    effect.move["targets"], effect.hold.fields["sustained"] = "all", True


@phrase(r"can add an? (DICE) to its roll[^$\[]*$")
def _inspired(effect: Effect, dice: str) -> None:
    effect.hold.rows += [row(on, {"add": dice_in(dice)}) for on in ("roll", "save")]


@phrase(r"@ can't take this action again until the start of its next turn")
def _once_a_round(effect: Effect) -> None:
    effect.move["recharge"] = 1


@phrase(
    r"(?:if (?:this|the poison|the) damage reduces T to 0 hp|if T is (?:reduced to 0 hp|killed)|reduced to"
    r" 0 hp by|if T drops to 0 hp)ANY$",
)
def _after_a_fall(effect: Effect) -> None:
    effect.is_past = True


@phrase(*idle.PHRASES)
def _nothing(_: Effect) -> None:
    pass
