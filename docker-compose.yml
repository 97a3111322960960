# The server stack. docs/server/operations.md explains the settings.
# `docker compose logs web` shows the one-time link that creates the owner.

x-torikumi: &torikumi
  build: .
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local } # rotated, unlike the default
  environment:
    DATABASE_URL: postgres://torikumi@postgres/torikumi
    DATABASE_PASSWORD_FILE: /secrets/postgres-password
    REDIS_URL: redis://redis:6379/0
    TORIKUMI_URL: ${TORIKUMI_URL:-http://localhost:8000}
    TORIKUMI_SIGNUP: ${TORIKUMI_SIGNUP:-}
    TORIKUMI_HOSTS: ${TORIKUMI_HOSTS:-}
    TORIKUMI_HSTS_SUBDOMAINS: ${TORIKUMI_HSTS_SUBDOMAINS:-}
    TORIKUMI_SECRET_KEY: ${TORIKUMI_SECRET_KEY:-} # without it, the first start makes one in /data
    TORIKUMI_LOG_FORMAT: ${TORIKUMI_LOG_FORMAT:-}
    TORIKUMI_LOG_LEVEL: ${TORIKUMI_LOG_LEVEL:-}
    TORIKUMI_WEBHOOK_ALLOW: ${TORIKUMI_WEBHOOK_ALLOW:-}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
  volumes:
    - data:/data
    - secrets:/secrets:ro

services:
  web:
    <<: *torikumi
    command: [torikumi, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000 # for a TLS proxy on this machine
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          import http.client
          link = http.client.HTTPConnection("127.0.0.1", 8000)
          link.request("GET", "/healthz")
          raise SystemExit(link.getresponse().status != 200)
      interval: 5s
      timeout: 15s
      start_period: 5m # it migrates before it answers
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  worker:
    <<: *torikumi
    command: [torikumi, worker]
    stop_grace_period: 30s # to finish a pairing
    healthcheck:
      test: [CMD, torikumi, health, --local-worker]
      interval: 30s
      timeout: 30s
      start_period: 60s
    depends_on:
      web: { condition: service_healthy } # it migrates the database

  postgres:
    image: postgres:17
    restart: unless-stopped
    # The first start makes the password, so that there is no default one.
    entrypoint:
      - sh
      - -c
      - |
        [ -s "$$POSTGRES_PASSWORD_FILE" ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' > "$$POSTGRES_PASSWORD_FILE"
        exec docker-entrypoint.sh postgres
    environment:
      POSTGRES_USER: torikumi
      POSTGRES_PASSWORD_FILE: /secrets/postgres-password
    volumes:
      - postgres:/var/lib/postgresql/data
      - secrets:/secrets
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=torikumi]
      interval: 3s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it holds nothing that Postgres lacks
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s

volumes:
  data:
  postgres:
  secrets:
