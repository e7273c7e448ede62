"""Looking back: how a contest is filed, its recap, and a character's record."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Record, Request, Seed
from upperhand.schemas.catalogue import PageSize
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup

TAG_CHARS = 50
TAGS_PER_CONTEST = 20
RECAP_WORDS = 150
RECAP_CONTESTS = 200
RECAP_NOTES = 5

Tag = Annotated[str, Meta(min_length=1, max_length=TAG_CHARS)]
Tags = Annotated[tuple[Tag, ...], Meta(max_length=TAGS_PER_CONTEST)]
TagFilter = Annotated[
    str, Meta(max_length=TAG_CHARS, description="Only contests with this tag, in any case.")
]
OriginKind = Literal["fork", "import", "share", "copy"]


class NewContest(Setup, kw_only=True):
    """A set-up, and the `tags` to file its contest under. They are no part of the log."""

    tags: Tags = ()


class SceneChoice(Request, kw_only=True):
    """`scene` is a scene's name, or its number from 0."""

    scene: Annotated[int, Meta(ge=0, lt=limits.SCENES)] | Name
    tags: Tags = ()
    seed: Seed | None = None


class SceneRequest(SceneChoice, kw_only=True):
    adventure: Adventure


class ContestChange(Request, kw_only=True):
    """`name` and `tags` replace what was there, and the log stays as it is.

    `add_tags` and `remove_tags` leave the other tags alone, whoever gave them.
    """

    name: Name | None = None
    tags: Tags | None = None
    add_tags: Tags = ()
    remove_tags: Tags = ()


class Origin(Record, kw_only=True):
    """Events 1 to `at` came from `id`, which is read at `path`. A `copy` may be a fork or an import."""

    id: str
    kind: OriginKind
    at: int
    path: str | None = None


class Unproved(Record):
    """The `first` and `last` events whose rolls were imported without the secret that they came from."""

    first: int
    last: int


class Filing(Record, kw_only=True):
    """What is kept of a contest beside its log. `name` is set once it has been renamed."""

    name: str | None = None
    tags: tuple[str, ...] = ()
    origin: Origin | None = None
    unproved: Unproved | None = None


class TagSummary(Record, kw_only=True):
    tag: str
    contests: int


class TagListing(Request, kw_only=True):
    after: Annotated[int, Meta(ge=0, le=2**31, description="The `next` of the previous page.")] = 0
    limit: PageSize = limits.PAGE_ITEMS


class RecapQuery(Request, kw_only=True):
    format: Annotated[
        Literal["json", "text", "markdown"], Meta(description="`text` and `markdown` give that alone.")
    ] = "json"


class Recap(Record, kw_only=True):
    """`text` is at most 150 words, and tells nothing that a spectator may not see.

    `markdown` adds a title, and the GM's last notes.
    """

    id: str
    name: str | None
    text: str
    markdown: str


class TagRecap(Record, kw_only=True):
    """`text` sums up the `contests`, which come oldest first. So many older ones were `omitted`."""

    tag: str
    text: str
    markdown: str
    contests: list[Recap]
    omitted: int


class RecordQuery(RecapQuery, kw_only=True):
    tag: TagFilter = ""


class Luck(Record, kw_only=True):
    """Their `rolls` came out `above_expected` in all, in pips or card values: `z` standard deviations."""

    rolls: int
    above_expected: float
    z: float
    verdict: Literal["noise", "lucky", "unlucky"]
    text: str


class CharacterRecord(Record, kw_only=True):
    """What a stored character did in live contests. A fight counts once, and an undone step not at all.

    `hit_rate` is `hits` over `attacks`: the exchanges won, of those in which they acted or struck back.
    """

    id: str
    name: str
    tag: str | None
    contests: int
    wins: int
    losses: int
    draws: int
    active: int
    actions: int
    attacks: int
    hits: int
    hit_rate: float | None
    damage_dealt: int
    damage_taken: int
    healing_given: int
    healing_received: int
    foes_downed: int
    times_down: int
    times_fled: int
    luck: Luck
    text: str
    markdown: str
