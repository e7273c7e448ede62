"""A typed client of an Upperhand server, blocking or for asyncio.

with Client("http://127.0.0.1:8000", key) as client:
    contest = client.start("examples/duel.json")
    step = contest.send({"type": "auto", "until": "contest"})
"""

from upperhand.client.asynchronous import AsyncClient, AsyncContest, AsyncJob
from upperhand.client.blocking import Client, Contest, Job
from upperhand.client.errors import ClientError, JobFailed, ServerError, Unreachable

__all__ = [
    "AsyncClient",
    "AsyncContest",
    "AsyncJob",
    "Client",
    "ClientError",
    "Contest",
    "Job",
    "JobFailed",
    "ServerError",
    "Unreachable",
]
