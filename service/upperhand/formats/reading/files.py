"""Files that people write by hand, in JSON or YAML."""

import codecs
from typing import Any, TypeVar

import yaml

from upperhand.formats.reading.coercion import quoted
from upperhand.formats.reading.decoding import TOO_DEEP, convert, parse_json
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid, TooLarge, Unreadable
from upperhand.schemas.setup.setups import Setup

T = TypeVar("T")

# Each YAML node becomes several Python objects, so it is read far slower than JSON.
YAML_BYTES = 256 * 2**10
YAML_VALUES = 200_000

_CORE_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = {"str", "int", "float", "bool", "null", "timestamp", "value", "merge", "seq", "map"}


def read_setup(data: bytes, filename: str) -> Setup:
    """A set-up from a JSON or YAML file."""
    return read_document(data, filename, Setup)


def is_setup_name(filename: str) -> bool:
    return filename.lower().endswith((".json", ".yaml", ".yml"))


def read_document(data: bytes, filename: str, kind: type[T]) -> T:
    """A file as `kind`: JSON if its name says so, else YAML, of which JSON is a part."""
    if len(data) > limits.BODY_BYTES:
        raise TooLarge(f"{filename} is over the limit of {limits.BODY_BYTES:,} bytes; shorten it")
    if filename.lower().endswith((".csv", ".tsv", ".xlsx")):
        raise Unreadable(f"{filename} is a table, not JSON or YAML; for a roster, use `upperhand batch`")
    # A pipe has no telling name, and YAML would refuse the tabs that JSON may be indented with.
    named_yaml = filename.lower().endswith((".yaml", ".yml"))
    is_json = filename.lower().endswith(".json") or (not named_yaml and _looks_like_json(data))
    return convert(parse_json(data) if is_json else parse_yaml(data), kind)


def _looks_like_json(data: bytes) -> bool:
    return data.removeprefix(codecs.BOM_UTF8).lstrip().startswith((b"{", b"//", b"/*"))


def parse_yaml(data: bytes, most_bytes: int = YAML_BYTES) -> object:
    """YAML as dicts, lists and text.

    No scalar is given a type here: the schema knows whether `off`, `010` or `1e3` is a word or a number.
    """
    if len(data) > most_bytes:
        raise TooLarge(f"YAML may be at most {most_bytes:,} bytes; shorten it, or write it as JSON")
    try:
        _check_events(data)
        root = yaml.compose(data, Loader=yaml.CSafeLoader)
    except yaml.MarkedYAMLError as error:
        raise Unreadable(f"broken YAML at {_place(error.problem_mark)}: {_cause(error, data)}") from None
    except yaml.reader.ReaderError as error:
        raise Unreadable(f"byte {error.position} is not UTF-8 text; save the file as UTF-8") from None
    except UnicodeDecodeError:
        raise Unreadable("broken YAML: a tag is not text; remove it") from None
    if root is None:
        raise Unreadable("there is nothing to read; the file is empty")
    return _Expansion().value(root, 1)


def _check_events(data: bytes) -> None:
    """Before the composer, which recurses in C until the stack overflows, and copies a prefix to each tag."""
    depth = 0
    for event in yaml.parse(data, Loader=yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > limits.NESTING_DEPTH:
            raise Unreadable(TOO_DEEP)
        tag = (getattr(event, "tag", None) or "!").removeprefix(_CORE_TAG)
        if tag != "!" and tag not in _PLAIN_TAGS:
            detail = f"the tag {quoted(tag)} at {_place(event.start_mark)} is not read"
            raise Unreadable(f"{detail}; remove it, or put the text in quotes")


def _cause(error: yaml.MarkedYAMLError, data: bytes) -> str:
    cause = ", ".join(filter(None, (error.context, error.problem)))
    at = error.problem_mark.line if error.problem_mark else 0
    line = b"".join(data.splitlines()[at : at + 1])
    if line.lstrip(b" ").startswith(b"\t"):
        return "a tab; YAML takes only spaces here"
    if b"```" in line:
        return "remove the Markdown fence around it"
    if "nesting depth" in cause:
        return TOO_DEEP
    if "escape code" in cause:
        return "a backslash escape names no character; remove it"
    if "\u00a0".encode() in data:
        return f"{cause}; replace the no-break spaces in the file with plain ones"
    return cause


def _place(mark: Any) -> str:
    return f"line {mark.line + 1}, column {mark.column + 1}" if mark else "its end"


class _Expansion:
    """Writes out aliases and merges, within a bound: a few lines of them can stand for billions of values."""

    def __init__(self) -> None:
        self.values_left = YAML_VALUES
        self.bytes_left = limits.BODY_BYTES

    def text(self, node: yaml.ScalarNode) -> str:
        self.bytes_left -= len(node.value.encode())
        if self.bytes_left < 0:
            raise TooLarge(
                f"the YAML expands to over {limits.BODY_BYTES:,} bytes, the limit; use fewer aliases"
            )
        return str(node.value)

    def value(self, node: yaml.Node, depth: int) -> object:
        self.values_left -= 1
        if self.values_left < 0:
            raise TooLarge(f"the YAML expands to over {YAML_VALUES:,} values, the limit; use fewer aliases")
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag == _CORE_TAG + "null" else self.text(node)
        if depth > limits.NESTING_DEPTH:
            raise Unreadable(TOO_DEEP)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, depth + 1) for item in node.value]
        return self.mapping(node, depth)

    def mapping(self, node: yaml.Node, depth: int) -> dict[str, object]:
        own: dict[str, object] = {}
        merged: dict[str, object] = {}
        seen = set()
        for key, value_node in node.value:
            place = _place(key.start_mark)
            if not isinstance(key, yaml.ScalarNode):
                raise Unreadable(f"the key at {place} is a list or an object; make it a name")
            if (name := self.text(key)) in seen:
                detail = f"{quoted(name)} is given twice in one object, again at {place}; keep one"
                raise Invalid(detail, code="duplicate_key")
            seen.add(name)
            value = self.value(value_node, depth + 1)
            if key.tag != _CORE_TAG + "merge":
                own[name] = value
                continue
            for source in reversed(value) if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise Unreadable(f"'<<' at {place} can merge only objects")
                merged |= source
        return merged | own
