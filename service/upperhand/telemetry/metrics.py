"""What an API process measures about itself.

`upperhand serve` sets `PROMETHEUS_MULTIPROC_DIR`, so that any of its API processes reports the sum of all.
"""

from prometheus_client import Histogram

APPEND_SECONDS = Histogram(
    "upperhand_append_seconds",
    "Time to append one step's events to Redis, the disk write included.",
    buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1),
)
REQUEST_SECONDS = Histogram(
    "upperhand_request_seconds",
    "Time from a request's arrival to the start of its answer.",
    labelnames=("method", "route", "status"),
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30),
)
