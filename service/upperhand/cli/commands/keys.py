"""`upperhand keys`: make, list and revoke workspace keys."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import click
import msgspec
from redis import RedisError

from upperhand.cli.launcher.data_dir import data_dir_option
from upperhand.cli.launcher.private_redis import redis_url_of
from upperhand.formats.telling.wording import count
from upperhand.schemas import limits
from upperhand.schemas.access import IssuedToken
from upperhand.schemas.errors import Invalid, NotFound, Unavailable
from upperhand.store.access import grants
from upperhand.store.core.connection import AsyncRedis, connect_async
from upperhand.store.core.names import DEFAULT_WORKSPACE

Result = TypeVar("Result")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group("keys")
def command() -> None:
    """Make, list and revoke workspace keys.

    A workspace sees nothing of another's. These work whether or not the server is running.
    """


@command.command("create")
@click.argument("workspace", default=DEFAULT_WORKSPACE)
@click.option("--name", help="A label, to tell keys apart.")
@click.option("--read-only", is_flag=True, help="The key may read, and change nothing.")
@json_option
@data_dir_option
def create(workspace: str, name: str | None, read_only: bool, as_json: bool, data_dir: Path) -> None:
    """Print a new key to WORKSPACE, which need not exist yet. Only its hash is kept."""
    if name is not None and not (name.isprintable() and 0 < len(name) <= limits.NAME_CHARS):
        raise Invalid(f"use 1 to {limits.NAME_CHARS} printable characters", field="--name")
    key, bearer = _on_redis(
        data_dir, lambda redis: grants.make_key(redis, workspace, name=name, read_only=read_only)
    )
    if as_json:
        click.echo(msgspec.json.encode(IssuedToken(**msgspec.structs.asdict(key), token=bearer)))
        return
    click.echo(f"Key {key.id} to the workspace {workspace}. It is shown only this once.", err=True)
    click.echo(bearer)


@command.command("list")
@json_option
@data_dir_option
def list_keys(as_json: bool, data_dir: Path) -> None:
    """List the keys of every workspace. The owner's key is not among them."""
    keys = _on_redis(data_dir, grants.all_keys)
    if as_json:
        click.echo(msgspec.json.encode(keys))
        return
    if not keys:
        click.echo("There are no workspace keys. Make one with `upperhand keys create WORKSPACE`.")
    width = max((len(key.workspace) for key in keys), default=0)
    for key in keys:
        access = "read-only " if key.read_only else "read-write"
        click.echo(f"{key.id}  {key.workspace:<{width}}  {access}  {key.created}  {key.name or ''}".rstrip())


@command.command("revoke")
@click.argument("key_id", metavar="ID")
@click.option("--keep-tokens", is_flag=True, help="Leave the contest tokens that the key made.")
@data_dir_option
def revoke(key_id: str, keep_tokens: bool, data_dir: Path) -> None:
    """Revoke a key at once, with the contest tokens that it made. Its contests and the rest stay."""

    async def find_and_revoke(redis: AsyncRedis) -> int:
        key = next((key for key in await grants.all_keys(redis) if key.id == key_id), None)
        if key is None:
            raise NotFound("no key has this id; `upperhand keys list` shows them", field="ID")
        return await grants.revoke(redis, key.workspace, None, key.id, keep_tokens=keep_tokens)

    tokens = _on_redis(data_dir, find_and_revoke)
    click.echo(f"Revoked {key_id}" + (f" and {count(tokens, 'token')}." if tokens else "."))


def _on_redis(data_dir: Path, work: Callable[[AsyncRedis], Awaitable[Result]]) -> Result:
    async def connected(url: str) -> Result:
        async with connect_async(url) as redis:
            return await work(redis)

    with redis_url_of(data_dir) as url:
        try:
            return asyncio.run(connected(url))
        except RedisError as error:
            raise Unavailable(f"Redis did not do it: {error}") from error
