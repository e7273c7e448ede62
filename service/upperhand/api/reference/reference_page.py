"""The OpenAPI document as one page of HTML, with no script and nothing from another host."""

import json
import re
from collections.abc import Iterator
from html import escape
from itertools import groupby

from upperhand.api.openapi import Node

POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { margin: 0 auto; max-width: 62rem; padding: 1rem 1rem 50vh }
nav a { margin-right: .8rem; display: inline-block }
section { border-top: 1px solid #8885; padding: .2rem 0 1rem; overflow-x: auto }
section:target h3 { text-decoration: underline }
h3 { font: 600 1rem ui-monospace, monospace; overflow-wrap: anywhere }
table { border-collapse: collapse }
th, td { padding: .15rem 1.2rem .15rem 0; text-align: left; vertical-align: top }
pre { background: #8882; padding: .6rem; white-space: pre-wrap }
small { opacity: .8 }
"""
_BOUNDS = {
    "minimum": "from {}",
    "maximum": "up to {}",
    "maxLength": "up to {} characters",
    "maxItems": "up to {} items",
    "maxProperties": "up to {} entries",
    "default": "default {}",
}


def render(document: Node) -> str:
    operations = [
        (operation["tags"][0], f"{method.upper()} {path}", operation)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    ]
    operations.sort(key=lambda item: item[0])
    topics = [*dict.fromkeys(topic for topic, _, _ in operations), "errors", "schemas"]
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>Upperhand API</title><style>{_STYLE}</style><main><h1>Upperhand API</h1>",
        f"<p>{_prose(document['info']['description'])}",
        'For tools: <a href="openapi.json">openapi.json</a>.</p>',
        "<nav>" + "".join(f'<a href="#{topic}">{topic}</a>' for topic in topics) + "</nav>",
    ]
    for topic, group in groupby(operations, key=lambda item: item[0]):
        parts.append(f'<h2 id="{topic}">{topic.replace("_", " ").capitalize()}</h2>')
        for _, title, operation in group:
            parts += _operation(title, operation)
    parts.append('<h2 id="errors">Errors</h2><p>Every error is a <a href="#Problem">Problem</a>.</p>')
    errors = document["components"]["responses"].items()
    parts.append(_table([(name[-3:], _prose(error["description"])) for name, error in errors]))
    parts.append('<h2 id="schemas">Schemas</h2>')
    for name, schema in document["components"]["schemas"].items():
        parts += _schema(name, schema)
    return "\n".join([*parts, "</main></html>"])


def _operation(title: str, operation: Node) -> Iterator[str]:
    yield f'<section id="{operation["operationId"]}"><h3>{escape(title)}</h3>'
    yield f"<p><b>{_prose(operation['summary'])}</b> {_prose(operation['description'])}</p>"
    rows = [
        (f"<code>{each['name']}</code> <small>{each['in']}</small>", _field(each["schema"], each))
        for each in operation["parameters"]
    ]
    content = operation.get("requestBody", {}).get("content", {})
    rows += [("Body", _content(media, body)) for media, body in content.items()]
    for status, response in operation["responses"].items():
        if "$ref" not in response:
            answers = [_content(media, answer) for media, answer in response.get("content", {}).items()]
            rows.append((status, "<br>".join(answers) or "no content"))
    yield _table(rows)
    for body in content.values():
        for name, example in body.get("examples", {}).items():
            text = escape(json.dumps(example["value"]))
            yield f"<details><summary>Example: {escape(name)}</summary><pre>{text}</pre></details>"
    yield "</section>"


def _schema(name: str, schema: Node) -> Iterator[str]:
    yield f'<section id="{escape(name)}"><h3>{escape(name)}</h3>'
    yield f"<p>{_prose(schema.get('description', ''))}</p>"
    required = schema.get("required", ())
    rows = [
        (
            f"<code>{escape(field)}</code>" + " <small>required</small>" * (field in required),
            _field(kind, kind),
        )
        for field, kind in schema.get("properties", {}).items()
    ]
    yield (_table(rows) if rows else _type(schema)) + "</section>"


def _table(rows: list[tuple[str, str]]) -> str:
    return "<table>" + "".join(f'<tr><th scope="row">{a}<td>{b}' for a, b in rows) + "</table>"


def _content(media: str, content: Node) -> str:
    return _type(content["schema"]) if media == "application/json" else f"<code>{escape(media)}</code>"


def _field(schema: Node, described: Node) -> str:
    return f"{_type(schema)} {_prose(described.get('description', ''))}"


def _type(schema: Node) -> str:
    if "$ref" in schema:
        name = escape(schema["$ref"].rpartition("/")[2])
        return f'<a href="#{name}">{name}</a>'
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return " | ".join(_type(choice) for choice in choices if choice != {"type": "null"})
    if "enum" in schema:
        return " | ".join(f"<code>{escape(json.dumps(value))}</code>" for value in schema["enum"])
    text = str(schema.get("type", "any"))
    if isinstance(schema.get("items"), dict):
        text = f"list of ({_type(schema['items'])})"
    elif isinstance(schema.get("additionalProperties"), dict):
        text = f"map to ({_type(schema['additionalProperties'])})"
    bounds = ", ".join(words.format(schema[key]) for key, words in _BOUNDS.items() if key in schema)
    return f"{text} <small>{escape(bounds)}</small>" if bounds else text


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
