# KnowZones behind a TLS proxy of your own. docs/production.md says what to put in .env.
name: knowzones

x-app: &app
  build: .
  init: true
  restart: unless-stopped
  mem_limit: ${WEB_MEMORY:-4g}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Uploads wait in /tmp, and can be too large for memory.
  volumes: ["data:/data", "/tmp"]
  env_file: [{ path: .env, required: false }]
  environment:
    KNOWZONES_URL: ${KNOWZONES_URL:?the address that people will open}
    KNOWZONES_SECRET_KEY: ${KNOWZONES_SECRET_KEY:?make one with openssl rand -hex 32}
    # The port is published on loopback alone, and Docker hides the proxy's own address.
    KNOWZONES_TRUSTED_PROXY: "*"
    DATABASE_URL: postgres://knowzones:${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}@${POSTGRES_ADDRESS:-postgres:5432}/knowzones
    REDIS_URL: redis://:${REDIS_PASSWORD:?make one with openssl rand -hex 32}@${REDIS_ADDRESS:-redis:6379}/0
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, knowzones, manage, health]
    interval: 60s
    timeout: 30s

services:
  migrate:
    <<: *app
    command: [knowzones, manage, upgrade]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck: { disable: true }

  web:
    <<: *app
    command: [knowzones, manage, web]
    ports: ["127.0.0.1:${KNOWZONES_PORT:-8000}:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          import http.client, os
          web = http.client.HTTPConnection("127.0.0.1", int(os.environ["KNOWZONES_LISTEN"].split(":")[-1]))
          web.request("GET", "/healthz")
          raise SystemExit(web.getresponse().status != 200)
      interval: 15s
      timeout: 10s
      start_period: 30s

  zones:
    <<: *app
    command: [knowzones, manage, worker, zones, --concurrency, "${ZONE_WORKERS:-1}"]
    mem_limit: ${ZONE_MEMORY:-4g}

  research:
    <<: *app
    command: [knowzones, manage, worker, research, --concurrency, "${RESEARCH_WORKERS:-2}"]
    # Above what its jobs may take, so that one past its own limit fails with a message.
    mem_limit: ${RESEARCH_MEMORY:-10g}

  quick:
    <<: *app
    command: [knowzones, manage, worker, quick, --concurrency, "${QUICK_WORKERS:-1}"]
    mem_limit: ${QUICK_MEMORY:-5g}

  sweeper:
    <<: *app
    command: [knowzones, manage, sweeper]
    mem_limit: 1g

  postgres:
    image: postgres:17
    restart: unless-stopped
    # By default it logs a failed statement and its values, which are names and marks.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_min_messages=fatal]
    environment:
      POSTGRES_USER: knowzones
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    mem_limit: ${POSTGRES_MEMORY:-4g}
    shm_size: 256m
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, knowzones]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction, --requirepass, "${REDIS_PASSWORD:?make one with openssl rand -hex 32}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?make one with openssl rand -hex 32}
    mem_limit: 512m
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
      start_period: 30s

volumes:
  data:
  postgres:
  redis:
