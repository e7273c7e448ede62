# One image for the API and the workers. Redis is not in it: set UPPERHAND_REDIS_URL.
FROM python:3.13-slim

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /src
COPY requirements.lock ./
RUN pip install --no-deps --requirement requirements.lock
COPY pyproject.toml README.md ./
COPY schemas schemas
COPY service service
COPY workers workers
COPY integrations/foundry integrations/foundry
RUN pip install --no-deps . && useradd --create-home upperhand

USER upperhand
WORKDIR /home/upperhand
# Compiled now, so that a new worker is ready at once on a processor like the builder's.
RUN python -c "from upperhand.kernel.engine import load; load()"

EXPOSE 8000
CMD ["upperhand", "serve", "--host", "0.0.0.0", "--workers", "0"]
