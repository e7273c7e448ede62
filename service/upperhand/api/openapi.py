"""The OpenAPI 3.1 document, made from the routes' own types. Run this module to print it."""

import inspect
import json
import re
import sys
from functools import cache
from http import HTTPStatus
from importlib.metadata import version
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import msgspec
from litestar import Response

from upperhand.api.http import problems
from upperhand.api.http.calls import IDEMPOTENCY_KEY_CHARS
from upperhand.api.http.discovery import all_routes
from upperhand.api.http.routing import JSON, Allow, Encoded, Route
from upperhand.schemas.commands import Command, LoggedCommand
from upperhand.schemas.errors import Problem
from upperhand.schemas.play.events import Event

Node = dict[str, Any]

REFERENCE = "#/components/schemas/{name}"
EVENT_STREAM = "text/event-stream"
NAMED_UNIONS = {"Command": Command, "LoggedCommand": LoggedCommand, "Event": Event}
ERRORS = {
    400: "The body cannot be read.",
    401: "There is no key, or a wrong one.",
    403: "This is not this key's to do.",
    404: "There is no such thing in this workspace.",
    409: "It is the wrong moment, or the version is stale.",
    413: "The request is past a size limit.",
    422: "A field is invalid.",
    429: "This key asks too often. See `Retry-After`.",
    503: "Redis is away or full, or no worker is alive. See `Retry-After`.",
}
IDEMPOTENCY_HEADER = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "The same request with the same key gets the first answer again, for 24 hours.",
    "schema": {"type": "string", "minLength": 1, "maxLength": IDEMPOTENCY_KEY_CHARS},
}
RESUME_HEADER = {
    "name": "Last-Event-ID",
    "in": "header",
    "description": "The `id` of the last message received, to go on after it.",
    "schema": {"type": "string", "pattern": "^[0-9]{1,15}$"},
}


@cache
def document_json() -> bytes:
    return json.dumps(document(), indent=1).encode() + b"\n"


def document() -> Node:
    routes = sorted((route for route in all_routes() if route.documented), key=lambda r: (r.path, r.method))
    kinds = [Problem, *NAMED_UNIONS.values()]
    kinds += [kind for route in routes for kind in (_body_type(route), _answer_type(route)) if kind]
    found, components = msgspec.json.schema_components(kinds, ref_template=REFERENCE)
    schemas = dict(zip(kinds, found, strict=True))
    unions = {name: schemas[kind] for name, kind in NAMED_UNIONS.items()}
    components = {_plain(name): _tidy(schema, unions) for name, schema in components.items()}
    components |= {name: _tidy(schema, {}) for name, schema in unions.items()}
    schemas = {kind: _tidy(schema, unions) for kind, schema in schemas.items()}
    paths: Node = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Upperhand",
            "version": version("upperhand"),
            "description": "An event-sourced contest server for tabletop role-playing. "
            "Ignore fields and event types that you do not know.",
        },
        "paths": paths,
        "components": {
            "schemas": dict(sorted(components.items())),
            "responses": {
                f"Error{status}": {
                    "description": meaning,
                    "content": {problems.MEDIA_TYPE: {"schema": schemas[Problem]}},
                }
                for status, meaning in ERRORS.items()
            },
            "securitySchemes": {
                "key": {"type": "http", "scheme": "bearer", "description": "A workspace key or a token."},
                "urlToken": {
                    "type": "apiKey",
                    "in": "query",
                    "name": "token",
                    "description": "A read-only contest token, for clients that cannot set a header.",
                },
            },
        },
    }


def _body_type(route: Route) -> Any:
    kind = route.hints.get("body")
    return None if kind is bytes else kind


def _answer_type(route: Route) -> Any:
    """What the route's JSON is, if it gives any."""
    kind = route.answer or route.hints["return"]
    if get_origin(kind) is Encoded:
        return get_args(kind)[0]
    classes = [get_origin(choice) or choice for choice in _choices(kind)]
    is_json = not any(isinstance(each, type) and issubclass(each, Response | NoneType) for each in classes)
    return kind if is_json else None


def _choices(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _plain(name: str) -> str:
    """Call a `Page[Event]` `EventPage`, where msgspec would spell out the whole union."""
    name = re.sub(r"Page[_\[]\S*ContestStarted.*", "EventPage", name)
    # A fixed name, which a new kind of event does not change.
    name = re.sub(r"Page[_\[]\S*CharacterCreated.*", "CharacterAmendedPage", name)
    return re.sub(r"Page[_\[](?:[\w.]*\.)?([A-Za-z]+)[_\]]$", r"\1Page", name)


def _tidy(node: Any, unions: Node) -> Any:
    """Name the big unions, and keep generated clients from requiring a field that has a default."""
    if isinstance(node, list):
        return [_tidy(item, unions) for item in node]
    if not isinstance(node, dict):
        return node
    for name, union in unions.items():
        if "discriminator" in node and node["discriminator"] == union["discriminator"]:
            return {"$ref": REFERENCE.format(name=name)}
    tidy = {key: _tidy(value, unions) for key, value in node.items()}
    if "$ref" in tidy:
        tidy["$ref"] = _plain(tidy["$ref"])
    if tidy.get("type") == "object" and "title" in tidy:
        tidy["title"] = _plain(tidy["title"])
    # Generated clients, in TypeScript and in Python, choke on tuple types.
    if members := tidy.pop("prefixItems", None):
        tidy["items"] = members[0] if members.count(members[0]) == len(members) else {"anyOf": members}
    if "discriminator" in tidy:
        tidy["oneOf"] = tidy.pop("anyOf")
    if tidy.get("type") == "object":
        for field in tidy.get("properties", {}).values():
            if default := field.pop("default", None):
                field["description"] = (
                    f"{field.get('description', '')} Default: {json.dumps(default)}.".strip()
                )
    return tidy


def _operation(route: Route, schemas: dict[Any, Node]) -> Node:
    summary, _, more = (inspect.getdoc(route.function) or "").partition("\n\n")
    operation: Node = {
        "operationId": route.function.__name__,
        "tags": [route.function.__module__.rpartition(".")[2]],
        "summary": " ".join(summary.split()),
        "description": f"{more}\n\nTakes {route.allow.value}.".strip(),
        "security": _security(route),
        "parameters": _parameters(route.path_type, "path") + _parameters(route.hints.get("query"), "query"),
    }
    if route.writes and route.method == "POST":
        operation["parameters"].append(IDEMPOTENCY_HEADER)
    if EVENT_STREAM in route.media:
        operation["parameters"].append(RESUME_HEADER)
    if "body" in route.hints:
        operation["requestBody"] = {"required": True, "content": _body_content(route, schemas)}
    operation["responses"] = _responses(route, schemas)
    return operation


def _security(route: Route) -> list[Node]:
    if route.allow is Allow.PUBLIC:
        return []
    in_url = route.allow is not Allow.OWNER and route.method == "GET"
    return [{"key": []}, {"urlToken": []}] if in_url else [{"key": []}]


def _parameters(kind: Any, place: str) -> list[Node]:
    parameters = []
    for field in msgspec.structs.fields(kind) if kind else ():
        schema = msgspec.json.schema(field.type)
        # A parameter is left out, never null.
        choices = [choice for choice in schema.get("anyOf", [schema]) if choice != {"type": "null"}]
        schema = choices[0] if len(choices) == 1 else {"anyOf": choices}
        if field.default not in (msgspec.NODEFAULT, None, ""):
            schema["default"] = field.default
        described = {"description": schema.pop("description")} if "description" in schema else {}
        parameters.append(
            {
                "name": field.encode_name,
                "in": place,
                "required": field.required,
                **described,
                "schema": schema,
            }
        )
    return parameters


def _body_content(route: Route, schemas: dict[Any, Node]) -> Node:
    kind = _body_type(route)
    if kind is None:
        # An upload is known by its content, and generated clients can send a file as no other type.
        return {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    examples = {name: {"value": value} for name, value in route.examples.items()}
    return {JSON: {"schema": schemas[kind], **({"examples": examples} if examples else {})}}


def _responses(route: Route, schemas: dict[Any, Node]) -> Node:
    kind = _answer_type(route)
    content: Node = {JSON: {"schema": schemas[kind]}} if kind else {}
    content |= {media: {"schema": {"type": "string"}} for media in route.media}
    if EVENT_STREAM in route.media:
        content = {EVENT_STREAM: {"schema": _message(schemas.get(kind, {}))}}
    successes: Node = {}
    if content:
        successes[str(route.status)] = {"description": HTTPStatus(route.status).phrase, "content": content}
    if NoneType in _choices(route.hints["return"]):
        successes["204"] = {"description": HTTPStatus.NO_CONTENT.phrase}
    if route.allow is Allow.PUBLIC:
        errors = [503]
    else:
        errors = [error for error in ERRORS if "body" in route.hints or error not in (400, 413)]
    return successes | {str(e): {"$ref": f"#/components/responses/Error{e}"} for e in errors}


def _message(data: Node) -> Node:
    text = {"type": "string"}
    return {
        "description": "Each message of the stream.",
        "type": "object",
        "properties": {"id": text, "data": text | {"contentMediaType": JSON, "contentSchema": data}},
    }


if __name__ == "__main__":
    sys.stdout.buffer.write(document_json())
