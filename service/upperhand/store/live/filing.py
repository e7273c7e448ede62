"""A contest's name, tags and origin, which lie beside its log under `filing`.

Each tag has a sorted set of its contests, and `tags` counts them.
"""

from collections.abc import Iterable

from upperhand.rules.names import fold
from upperhand.schemas.campaign.recaps import Filing
from upperhand.schemas.errors import Invalid
from upperhand.store.core import names
from upperhand.store.core.commit import RedisCommand


def tidy_tags(written: Iterable[str], field: str = "tags") -> tuple[str, ...]:
    """Without spare spaces, and each once whatever its case."""
    tags: dict[str, str] = {}
    for index, each in enumerate(written):
        tag = " ".join(each.split())
        # A tag is part of an address, and is typed in lists with commas.
        if not tag.strip(".") or not tag.isprintable() or set(tag) & set("/\\,"):
            raise Invalid(
                f"{each!r} cannot be a tag; write a word or a few, with no slash or comma",
                field=f"{field}[{index}]",
            )
        tags.setdefault(fold(tag), tag)
    return tuple(tags.values())


def has_tag(filing: Filing, tag: str) -> bool:
    return fold(tag) in map(fold, filing.tags)


def tags_key(workspace: str) -> str:
    return names.key(workspace, "tags")


def shares_key(workspace: str) -> str:
    """A hash from the path of each shared trial to the id of its copy."""
    return names.key(workspace, "shares")


def tagged_key(workspace: str, tag: str) -> str:
    return names.key(workspace, "tag", fold(tag), "contests")


def retagging(workspace: str, contest_id: str, old: Iterable[str], new: Iterable[str]) -> list[RedisCommand]:
    """Commit these expecting the filing that `old` was read from, or the counts go wrong."""
    before, after = set(map(fold, old)), set(map(fold, new))
    counts = tags_key(workspace)
    writes: list[RedisCommand] = []
    for tag in after - before:
        writes += [("ZADD", tagged_key(workspace, tag), 0, contest_id), ("ZINCRBY", counts, 1, tag)]
    for tag in before - after:
        writes += [("ZREM", tagged_key(workspace, tag), contest_id), ("ZINCRBY", counts, -1, tag)]
    return [*writes, ("ZREMRANGEBYSCORE", counts, "-inf", 0)] if writes else []
