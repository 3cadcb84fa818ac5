name: akhbar

x-akhbar: &akhbar
  build: .
  init: true
  restart: unless-stopped
  # It may set AKHBAR_FILES_URL, the AWS_* variables, and any other setting that is not fixed below.
  env_file:
    - path: .env
      required: false
  environment:
    AKHBAR_DATA_DIR: /data
    AKHBAR_DATABASE_URL: postgresql://akhbar@postgres/akhbar
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD in .env}
    AKHBAR_BROKER_URL: redis://redis/0
    AKHBAR_PROXIES: ${AKHBAR_PROXIES:-0}
  volumes:
    # For AKHBAR_FILES_URL=file:///scans, as a container's own folders are neither shared nor kept.
    - scans:/scans
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  migrate:
    <<: *akhbar
    command: migrate
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *akhbar
    command: web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s

  worker:
    <<: *akhbar
    command: worker --workers 2
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, akhbar, alive, worker]
      interval: 1m
      start_period: 30s

  dispatcher:
    <<: *akhbar
    command: dispatcher
    healthcheck:
      test: [CMD, akhbar, alive, dispatcher]
      interval: 1m
      start_period: 30s

  postgres:
    image: postgres:17
    # Parallel queries and vacuums need more shared memory than Docker's 64 MB.
    shm_size: 1gb
    restart: unless-stopped
    environment:
      POSTGRES_USER: akhbar
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, akhbar]
      interval: 5s
      retries: 12

  # It needs no volume: lost messages are published again from the database.
  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  database:
  scans:
