# The service on one host. docs/operator/operations.md says how to start it.
name: expensecheck

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # Unlike the default, it rotates its files.

x-record: &record
  EXPENSECHECK_REDIS_URL: redis://:${REDIS_PASSWORD}@redis:6379/0
  EXPENSECHECK_DATABASE_URL: postgresql://expensecheck:${POSTGRES_PASSWORD}@postgres:5432/expensecheck
  EXPENSECHECK_FILES_URL: ${FILES_URL:-/files}

services:
  redis:
    <<: *service
    image: redis:7.4.6-alpine
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --aof-use-rdb-preamble
      - "no"
      - --maxmemory-policy
      - noeviction
      - --maxmemory
      - ${REDIS_MAXMEMORY:-1gb}
      - --requirepass
      - ${REDIS_PASSWORD:?set it in deploy/.env, to letters and digits}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["redis:/data"]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
      start_period: 2m
    stop_grace_period: 1m

  postgres:
    <<: *service
    image: postgres:15.14-alpine3.22
    environment:
      POSTGRES_USER: expensecheck
      POSTGRES_DB: expensecheck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env, to letters and digits}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=expensecheck"]
      interval: 5s
      start_period: 2m
    stop_grace_period: 1m

  worker:
    <<: *service
    build: ..
    env_file:
      - path: worker.env
        required: false
    environment: *record
    volumes: ["files:/files", "./reference:/reference:ro"]
    depends_on:
      redis:
        condition: service_healthy
      postgres:
        condition: service_started # Claims are checked without it.
    deploy:
      replicas: ${WORKERS:-2}
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 40s # Longer than EXPENSECHECK_SHUTDOWN_SECONDS.

  web:
    <<: *service
    build: ..
    command: [serve, --host, 0.0.0.0]
    env_file:
      - path: worker.env # The same limits and budget as the workers.
        required: false
    environment:
      <<: *record
      EXPENSECHECK_API_TOKENS: ${API_TOKENS:?set it in deploy/.env, to name:role:token}
      EXPENSECHECK_ALLOWED_HOSTS: web,${ALLOWED_HOSTS:-}
      EXPENSECHECK_API_KEY: "" # It never calls a model.
    ports: ["127.0.0.1:8400:8400"]
    volumes: ["files:/files", "./reference:/reference:ro"]
    depends_on:
      redis:
        condition: service_healthy
      postgres:
        condition: service_started # Claims are checked without it.
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import http.client; c = http.client.HTTPConnection('127.0.0.1', 8400);
          c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 40s

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
      - --web.external-url=http://localhost:9090
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  alertmanager:
    <<: *service
    image: prom/alertmanager:v0.28.1
    ports: ["127.0.0.1:9093:9093"]
    volumes: ["./alertmanager:/etc/alertmanager:ro", "alertmanager:/alertmanager"]

  grafana:
    <<: *service
    image: grafana/grafana:12.2.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in deploy/.env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/var/lib/grafana/dashboards:ro
      - grafana:/var/lib/grafana

volumes:
  redis:
  postgres:
  files:
  prometheus:
  alertmanager:
  grafana:
