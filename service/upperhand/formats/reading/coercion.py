"""Values as people and tabletop clients write them, made into what a msgspec type wants.

Whatever has one plain meaning is accepted (`"+3"`, `5.0`, `[]` for `{}`, `" Damage"`). The rest is refused
with the field's path and the mend.
"""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from difflib import get_close_matches

from msgspec import inspect as shapes

from upperhand.rules.names import fold
from upperhand.schemas.errors import Invalid

QUOTED_CHARS = 40
LARGEST_INTEGER = 2**63 - 1

_NUMBER = re.compile(r"[+-]?(\d{1,30}(\.\d{0,30})?|\.\d{1,30})(e[+-]?\d{1,3})?", re.ASCII | re.IGNORECASE)
_SIGN_AND_SPACE = re.compile(r"^([+-])\s+")
_MINUS_SIGNS = str.maketrans("\u2212\u2013", "--")
_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def quoted(value: object) -> str:
    """A user's value as a message shows it: short, and with no control characters."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list"
    if isinstance(value, str):
        return repr(value if len(value) <= QUOTED_CHARS else value[:QUOTED_CHARS] + "...")
    text = str(value)
    return text if len(text) <= QUOTED_CHARS else text[:QUOTED_CHARS] + "..."


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known name that `word` is most likely a slip for."""
    by_fold = {name.casefold(): name for name in known}
    matches = get_close_matches(word[: 2 * QUOTED_CHARS].strip().casefold(), by_fold, n=1, cutoff=cutoff)
    return by_fold[matches[0]] if matches else None


def number_in(value: object) -> Decimal | None:
    """The finite number that a value is or spells, or None."""
    if isinstance(value, str):
        text = _SIGN_AND_SPACE.sub(r"\1", fold(value).translate(_MINUS_SIGNS))
        return Decimal(text) if _NUMBER.fullmatch(text) else None
    if type(value) is int or (type(value) is float and math.isfinite(value)):
        return Decimal(value)
    return None


def conform(value: object, shape: shapes.Type, path: str) -> object:
    """`value` as msgspec would accept it for `shape`. Raises `Invalid` with `path` as its field."""
    options = _options(shape)
    if any(isinstance(option, shapes.AnyType | shapes.RawType) for option in options):
        return value
    if value is None and any(isinstance(option, shapes.NoneType) for option in options):
        return None
    if isinstance(value, dict | list | tuple):
        return _container(value, options, path)
    return _scalar(value, options, path)


def _options(shape: shapes.Type) -> list[shapes.Type]:
    if isinstance(shape, shapes.Metadata):
        return _options(shape.type)
    if isinstance(shape, shapes.UnionType):
        return [option for member in shape.types for option in _options(member)]
    return [shape]


def _scalar(value: object, options: list[shapes.Type], path: str) -> object:
    number = number_in(value)
    word = fold(str(value))
    for option in options:
        for choice in _choices(option):
            # YAML 1.1 tools turn a bare `off` into false on its way to JSON.
            spelt = word == str(choice).casefold() or (choice == "off" and value is False)
            if value is not None and (spelt or number == choice):
                return choice
        if isinstance(option, shapes.BoolType) and word in _TRUTHS:
            return _TRUTHS[word]
        if isinstance(option, shapes.IntType) and number is not None and number == int(number):
            return _bounded(int(number), option, path)
        if isinstance(option, shapes.FloatType) and number is not None:
            return _bounded(float(number), option, path)
    takes_integers = any(isinstance(option, shapes.IntType) for option in options)
    for option in options:
        if isinstance(option, shapes.StrType):
            if isinstance(value, str):
                _check_length(len(value), option.min_length, option.max_length, "character", path)
                return value
            if number is not None and not takes_integers:
                return _scalar(str(int(number) if number == int(number) else value), options, path)
        elif isinstance(value, str) and _wanted(option) is None:
            return value
    raise _mismatch(value, options, path)


def _choices(shape: shapes.Type) -> Sequence[object]:
    if isinstance(shape, shapes.EnumType):
        return [member.value for member in shape.cls]
    return shape.values if isinstance(shape, shapes.LiteralType) else ()


def _bounded(number: float, shape: shapes.IntType | shapes.FloatType, path: str) -> float:
    lowest = -LARGEST_INTEGER if shape.ge is None else shape.ge
    highest = LARGEST_INTEGER if shape.le is None else shape.le
    if shape.gt is not None and number <= shape.gt:
        mend = f"too small; it must be above {shape.gt:,}"
    elif shape.lt is not None and number >= shape.lt:
        mend = f"too large; it must be below {shape.lt:,}"
    elif number < lowest:
        mend = f"too small; it must be at least {lowest:,}"
    elif number > highest:
        mend = f"too large; the limit is {highest:,}"
    else:
        return number
    raise Invalid(f"{quoted(number)} is {mend}", field=path or None)


def _check_length(length: int, least: int | None, most: int | None, unit: str, path: str) -> None:
    if least is not None and length < least:
        needed = f"{least} {unit}{'' if least == 1 else 's'}"
        raise Invalid(f"{'too short' if length else 'empty'}; give at least {needed}", field=path or None)
    if most is not None and length > most:
        raise Invalid(f"{length:,} {unit}s are too many; the limit is {most:,}", field=path or None)


def _container(
    value: dict[object, object] | list[object] | tuple[object, ...], options: list[shapes.Type], path: str
) -> object:
    structs = [option for option in options if isinstance(option, shapes.StructType)]
    if not isinstance(value, dict):
        for option in options:
            if isinstance(option, shapes.CollectionType | shapes.TupleType):
                return _items(value, option, path)
        if any(struct.array_like for struct in structs):
            return value
    # Lua has one kind of table, so an empty one may arrive as either.
    if isinstance(value, dict) or not value:
        members = {str(key): member for key, member in value.items()} if isinstance(value, dict) else {}
        if structs:
            return _struct(members, structs, path)
        for option in options:
            if isinstance(option, shapes.DictType):
                return _entries(members, option, path)
            if isinstance(option, shapes.TypedDictType | shapes.DataclassType):
                return members
            if isinstance(option, shapes.CollectionType) and not members:
                return _items((), option, path)
    raise _mismatch(value, options, path)


def _items(items: Sequence[object], shape: shapes.CollectionType | shapes.TupleType, path: str) -> object:
    if isinstance(shape, shapes.TupleType):
        item_shapes = shape.item_types
        _check_length(len(items), len(item_shapes), len(item_shapes), "item", path)
    else:
        _check_length(len(items), shape.min_length, shape.max_length, "item", path)
        item_shapes = (shape.item_type,) * len(items)
    return [conform(item, item_shapes[index], f"{path}[{index}]") for index, item in enumerate(items)]


def _entries(members: dict[str, object], shape: shapes.DictType, path: str) -> object:
    _check_length(len(members), shape.min_length, shape.max_length, "item", path)
    entries = {}
    for key, member in members.items():
        field = _member_path(path, key)
        if _is_empty(member) and _may_be_left_out(shape.value_type):
            continue
        entries[conform(key, shape.key_type, field)] = conform(member, shape.value_type, field)
    return entries


def _is_empty(value: object) -> bool:
    return value is None or value == ""


def _may_be_left_out(shape: shapes.Type) -> bool:
    """An attribute or a skill has a default. A power has none, and some entries may be null."""
    return all(isinstance(option, shapes.IntType | shapes.StrType) for option in _options(shape))


def _is_void(value: object, shape: shapes.Type) -> bool:
    """Whether this is empty text, in a field for which that is no value."""
    takes_it = any(isinstance(option, shapes.StrType) and not option.min_length for option in _options(shape))
    return value == "" and not takes_it


def _struct(members: dict[str, object], structs: list[shapes.StructType], path: str) -> object:
    struct = _tagged(members, structs, path)
    fields = {field.encode_name: field for field in struct.fields}
    result: dict[str, object] = {struct.tag_field: struct.tag} if struct.tag_field else {}
    seen = set()
    for key, member in members.items():
        name = key if key in fields else key.strip().casefold()
        if name in seen:
            detail = "given twice, in different spellings; keep one"
            raise Invalid(detail, field=_member_path(path, name), code="duplicate_key")
        seen.add(name)
        if name in fields:
            if fields[name].required or not (member is None or _is_void(member, fields[name].type)):
                result[name] = conform(member, fields[name].type, _member_path(path, name))
        elif name != struct.tag_field and struct.forbid_unknown_fields:
            guess = nearest(key, fields)
            known = f"the fields here are {', '.join(fields)}" if fields else "remove it"
            mend = f"did you mean {guess!r}?" if guess else known
            raise Invalid(f"unknown field; {mend}", field=_member_path(path, key))
    for name, field in fields.items():
        if field.required and name not in result:
            detail = f"missing; give {_expectation(_options(field.type))}"
            raise Invalid(detail, field=_member_path(path, name))
    return result


def _tagged(members: dict[str, object], structs: list[shapes.StructType], path: str) -> shapes.StructType:
    tag_field = structs[0].tag_field
    tag = next((member for key, member in members.items() if key.strip().casefold() == tag_field), None)
    if tag_field is None or (tag is None and len(structs) == 1):
        return structs[0]
    by_tag = {struct.tag: struct for struct in structs}
    tags = shapes.LiteralType(tuple(by_tag))
    field = _member_path(path, tag_field)
    if tag is None:
        raise Invalid(f"missing; give {_wanted(tags)}", field=field)
    chosen = conform(tag, tags, field)
    return next(struct for struct in structs if struct.tag == chosen)


def _member_path(path: str, key: str) -> str:
    plain = key.isprintable() and key.strip() and len(key) <= 100
    return f"{path}.{key}".removeprefix(".") if plain else f"{path}[{quoted(key)}]"


def _mismatch(value: object, options: list[shapes.Type], path: str) -> Invalid:
    detail = f"expected {_expectation(options)}, not {quoted(value)}"
    choices = [str(choice) for option in options for choice in _choices(option)]
    if isinstance(value, str) and (guess := nearest(value, choices)):
        detail += f"; did you mean {guess!r}?"
    return Invalid(detail, field=path or None)


def _expectation(options: list[shapes.Type]) -> str:
    kinds = [_wanted(option) or "text" for option in options if not isinstance(option, shapes.NoneType)]
    return " or ".join(dict.fromkeys(kinds)) or "null"


def _wanted(shape: shapes.Type) -> str | None:
    """What a shape takes, in words. None for those that msgspec parses from text, such as a date."""
    match shape:
        case shapes.LiteralType() | shapes.EnumType():
            return "one of " + ", ".join(map(str, _choices(shape)))
        case shapes.IntType():
            return "a whole number"
        case shapes.FloatType():
            return "a number"
        case shapes.BoolType():
            return "true or false"
        case shapes.StrType():
            return "text"
        case shapes.NoneType():
            return "null"
        case shapes.CollectionType() | shapes.TupleType():
            return "a list"
        case shapes.StructType() | shapes.DictType() | shapes.TypedDictType() | shapes.DataclassType():
            return "an object"
    return None
