# Put CHECKRAIL_DATABASE_PASSWORD and CHECKRAIL_REDIS_PASSWORD in .env first: see docs/operating.md.

x-checkrail: &checkrail
  build: .
  init: true
  restart: unless-stopped
  environment:
    CHECKRAIL_DATABASE_URL: postgresql://checkrail:${CHECKRAIL_DATABASE_PASSWORD:?set it in .env}@postgres:5432/checkrail
    CHECKRAIL_REDIS_URL: redis://:${CHECKRAIL_REDIS_PASSWORD:?set it in .env}@redis:6379/0
    # The port below is open to this host alone, so whatever reaches it is the operator's proxy.
    CHECKRAIL_TRUSTED_PROXY: "*"
    # These pass through from .env where they are set.
    CHECKRAIL_URL:
    CHECKRAIL_METRICS_TOKEN:
    CHECKRAIL_WEBHOOK_NETWORKS:
    CHECKRAIL_IMAGE_NETWORKS:
    CHECKRAIL_API_REQUESTS_PER_MINUTE:
    CHECKRAIL_S3_BUCKET:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_DEFAULT_REGION:
    AWS_ENDPOINT_URL:
  volumes:
    - data:/data
    - models:/cache
  # The web server prepares the database before it answers.
  depends_on:
    web: { condition: service_healthy }

x-health: &health
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  web:
    <<: *checkrail
    command: [checkrail, serve, --web-only, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      <<: *health
      interval: 10s
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]

  worker:
    <<: *checkrail
    command: [checkrail, worker, interactive, bulk]
    healthcheck:
      <<: *health
      test: [CMD, checkrail, worker, --check, bulk]

  gpu-worker:
    <<: *checkrail
    profiles: [gpu]
    build:
      context: .
      args: { TORCH_INDEX: "https://pypi.org/simple" }
    command: [checkrail, worker, interactive, bulk]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }
    healthcheck:
      <<: *health
      test: [CMD, checkrail, worker, --check, bulk]

  importer:
    <<: *checkrail
    command: [checkrail, worker, imports, training]
    healthcheck:
      <<: *health
      test: [CMD, checkrail, worker, --check, imports]

  scheduler:
    <<: *checkrail
    command: [checkrail, worker, errands]
    healthcheck:
      <<: *health
      test: [CMD, checkrail, worker, --check, errands]

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: checkrail
      POSTGRES_PASSWORD: ${CHECKRAIL_DATABASE_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, checkrail]
      interval: 5s
      retries: 12

  # It keeps nothing on disk: a message only wakes a worker.
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${CHECKRAIL_REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${CHECKRAIL_REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      retries: 12

volumes:
  data:
  database:
  models:
