"""Starting a scene of an adventure at the table, with the stored characters as they now stand."""

import asyncio

import msgspec
from msgspec.structs import asdict, replace

from upperhand.rules import names
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.rules.meaning.setups import as_meant
from upperhand.rules.rulesets.fields import within
from upperhand.schemas import limits
from upperhand.schemas.campaign.recaps import NewContest, SceneChoice, SceneRequest
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.state import Step
from upperhand.schemas.setup.adventures import ResolvedAdventure
from upperhand.schemas.setup.setups import Contestant
from upperhand.schemas.setup.sheets import Sheet
from upperhand.store.library.inline import inline_adventure
from upperhand.usecases.answers import Encoded
from upperhand.usecases.contests import play
from upperhand.usecases.context import CallContext


async def start_written(call: CallContext, request: SceneRequest) -> Encoded[Step]:
    adventure = await inline_adventure(call.redis, call.workspace, request.adventure, "adventure")
    with within("adventure"):
        meant, _ = await asyncio.to_thread(as_meant, adventure)
        resolved = await asyncio.to_thread(resolve_adventure, meant)
    return await start(call, resolved, request)


async def start(call: CallContext, adventure: ResolvedAdventure, choice: SceneChoice) -> Encoded[Step]:
    scene = adventure.scenes[_index(adventure, choice.scene)]
    if scene.setup is None:
        raise Invalid(
            f"{scene.name} is a rest, which is no contest; let each character rest instead", field="scene"
        )
    setup = msgspec.json.decode(msgspec.json.encode(scene.setup), type=NewContest)
    sides = (replace(side, contestants=tuple(map(_as_now, side.contestants))) for side in setup.sides)
    name = f"{adventure.name}: {scene.name}" if adventure.name else scene.name
    name = name if len(name) <= limits.NAME_CHARS else scene.name
    return await play.start_contest(
        call, replace(setup, name=name, sides=tuple(sides), seed=choice.seed, tags=choice.tags)
    )


def _index(adventure: ResolvedAdventure, scene: int | str) -> int:
    titles = [each.name for each in adventure.scenes]
    if isinstance(scene, str):
        return titles.index(names.choose(scene, titles, "a scene", "scene"))
    if scene >= len(titles):
        raise Invalid(f"the scenes are numbered 0 to {len(titles) - 1}; name one of them", field="scene")
    return scene


def _as_now(contestant: Contestant) -> Contestant:
    """A stored character is named again, without the copy of their sheet that the adventure took."""
    if contestant.character is None:
        return contestant
    return replace(contestant, **asdict(Sheet(name=contestant.name)), unhurt={})
