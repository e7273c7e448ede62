"""Finds the modules of `api.routes`. Each exports `ROUTES`, and may export a `LIFESPAN`."""

import importlib
import pkgutil
from types import ModuleType

from upperhand.api import routes
from upperhand.api.http.routing import Route


def route_modules() -> list[ModuleType]:
    names = sorted(module.name for module in pkgutil.iter_modules(routes.__path__))
    return [importlib.import_module(f"{routes.__name__}.{name}") for name in names]


def all_routes() -> list[Route]:
    return [route for module in route_modules() for route in module.ROUTES]
