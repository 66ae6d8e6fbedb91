# Untried: this file has been validated, and never run. See docs/installing.md.
name: deskhand

x-deskhand: &deskhand
  build:
    context: .
    args:
      EXTRAS: postgres,${EXTRAS:-ml,bpmn}
  # The keys of models, and whatever the workspace reads as ${env:NAME}.
  env_file:
    - {path: .env, required: false}
  environment:
    DESKHAND_STATE_URL: postgresql://deskhand:${STATE_PASSWORD:?Set it in .env}@state/deskhand
  volumes:
    - ${WORKSPACE:-workspace}:/workspace
    - cache:/cache
  depends_on:
    state: {condition: service_healthy}
  init: true
  restart: unless-stopped
  # A process that is told to stop first ends the runs that it has begun.
  stop_grace_period: 2m

services:
  state:
    image: pgvector/pgvector:pg17-trixie
    # Its own limit of 100 would be too low for a server and two busy workers.
    command: [postgres, -c, max_connections=400]
    environment:
      POSTGRES_USER: deskhand
      POSTGRES_PASSWORD: ${STATE_PASSWORD:?Set it in .env}
    volumes:
      - state:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it sets a new database up, a passing server answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, deskhand]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

  server:
    <<: *deskhand
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *deskhand
    command: [worker]
    healthcheck:
      # A worker has no port to ask. This shows only that it can reach the state.
      test:
        - CMD
        - python
        - -c
        - import os, psycopg; psycopg.connect(os.environ["DESKHAND_STATE_URL"]).close()
      timeout: 15s

volumes:
  state:
  workspace:
  cache:
