# UPPERHAND_API_KEY=$(openssl rand -hex 24) docker compose up --scale worker=4
name: upperhand

x-upperhand: &upperhand
  build: .
  init: true
  stop_grace_period: 15s
  restart: unless-stopped
  depends_on:
    redis:
      condition: service_healthy

services:
  redis:
    image: redis:8
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction, --save, "",
      --maxmemory, "${UPPERHAND_REDIS_MIB:-1024}mb"]
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 60s

  api:
    <<: *upperhand
    environment:
      UPPERHAND_REDIS_URL: redis://redis:6379
      UPPERHAND_REDIS_MIB: ${UPPERHAND_REDIS_MIB:-1024}
      UPPERHAND_API_KEY: ${UPPERHAND_API_KEY:?set it to a long random string, which will be the owner's key}
    ports:
      - ${UPPERHAND_PUBLISH:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *upperhand
    command: [upperhand-worker]
    environment:
      UPPERHAND_REDIS_URL: redis://redis:6379
      UPPERHAND_REDIS_MIB: ${UPPERHAND_REDIS_MIB:-1024}
    deploy:
      replicas: 2
    healthcheck:
      test: [CMD, upperhand-worker, --check]
      interval: 30s
      start_period: 120s

volumes:
  redis:
