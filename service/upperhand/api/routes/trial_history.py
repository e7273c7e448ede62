"""A simulated trial's history. Nothing is stored unless it is forked."""

from upperhand.api.route_sets.history import history_routes, trial_wording
from upperhand.usecases.jobs.simulations import simulated_history

TRIAL = "/v1/simulations/{simulation_id}/trials/{trial}"
WORDING = trial_wording(
    "trial",
    "a trial",
    state="Read a trial's state, at its end or just after an event.",
    fork="Play on from any event of a trial, as a live contest with new dice in which everyone is `manual`.",
    transcript="Read a whole trial in sentences, as text or Markdown.",
)
ROUTES = history_routes(TRIAL, simulated_history, __name__, WORDING)
