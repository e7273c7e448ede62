"""Gives one generic function the name, words and path parameters of a particular operation."""

import inspect
from collections.abc import Mapping
from typing import Any, NamedTuple, get_type_hints

from upperhand.api.http.routing import Call, Handler


class Wording(NamedTuple):
    """An operation's id, and its summary and description as a docstring would hold them."""

    name: str
    doc: str


def operation(generic: Handler, module: str, wording: Wording, path: Mapping[str, object]) -> Handler:
    """`generic` takes the call, the tuple of the path's values, and then its own `query` or `body`.

    The result reads as if `module` had defined it, with a typed parameter for each of `path`.
    """
    _, _, *own = inspect.signature(generic).parameters
    hints = get_type_hints(generic, include_extras=True)
    types = {"call": Call, **path, **{name: hints[name] for name in own}}
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    signature = inspect.Signature(
        [inspect.Parameter(name, kind, annotation=types[name]) for name in types],
        return_annotation=hints["return"],
    )

    async def function(*args: Any, **kwargs: Any) -> Any:
        call, *values = signature.bind(*args, **kwargs).args
        return await generic(call, tuple(values[: len(path)]), *values[len(path) :])

    function.__name__ = function.__qualname__ = wording.name
    function.__module__, function.__doc__ = module, wording.doc
    function.__annotations__ = types | {"return": hints["return"]}
    vars(function)["__signature__"] = signature
    return function
