"""Proposals: encounters from a roster that give a party a wanted fight."""

from upperhand.analysis.kinds import PROPOSAL
from upperhand.api.route_sets.jobs import job_routes

EXAMPLE = {
    "party": [{"class": name, "level": 3} for name in ("fighter", "cleric", "rogue", "wizard")],
    "roster": {"stored": "starter"},
    "target": "hard",
    "seed": 7,
}

COMMON = job_routes(
    PROPOSAL,
    __name__,
    "a proposal",
    {"a hard fight at level 3": EXAMPLE},
    create="Queue the search of a roster for encounters, or whole days, of a wanted grade or win rate.",
    csv="Download the encounters of a proposal that is done.",
)
ROUTES = list(COMMON.values())
