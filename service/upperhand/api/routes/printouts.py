"""A d20 sheet as a stat block."""

from upperhand.api.http.routing import Call, route
from upperhand.formats.telling.printing import printout_of
from upperhand.rules.campaign.setting import world_for
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.schemas.setup.printouts import Printout
from upperhand.schemas.setup.sheets import Sheet

DRAKE = {"name": "Drake", "hp": 52, "ac": 16, "attacks": [{"name": "Bite", "to_hit": 5, "damage": "1d10+3"}]}


@route("POST", "/v1/sheets/printout", writes=False, examples={"drake": DRAKE})
async def print_sheet(call: Call, body: Sheet) -> Printout:
    """Word a d20 sheet as a stat block, with a hero's class and spells written out."""
    return printout_of(resolve_sheet(body, world_for("d20", None), ""))


ROUTES = [print_sheet]
