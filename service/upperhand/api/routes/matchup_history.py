"""The history of a trial in a batch, which is served as a simulation's is."""

from upperhand.api.route_sets.history import history_routes, trial_wording
from upperhand.usecases.jobs.batches import matchup_history

TRIAL = "/v1/batches/{batch_id}/matchups/{index}/trials/{trial}"
ROUTES = history_routes(
    TRIAL, matchup_history, __name__, trial_wording("matchup_trial", "a match-up's trial")
)
