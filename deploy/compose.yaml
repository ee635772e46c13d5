# Two replicas behind nginx, on one PostgreSQL. docs/replicas.md walks through it.
name: loregate

x-replica: &replica
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  stop_grace_period: 60s
  environment:
    DATABASE_PASSWORD: ${DATABASE_PASSWORD:?Put DATABASE_PASSWORD in deploy/.env}
  depends_on:
    database: { condition: service_healthy }

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: loregate
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?Put DATABASE_PASSWORD in deploy/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, loregate]
      interval: 2s
      retries: 30

  one:
    <<: *replica
    volumes: ["one:/data", "./loregate.yaml:/data/loregate.yaml:ro"]

  two:
    <<: *replica
    volumes: ["two:/data", "./loregate.yaml:/data/loregate.yaml:ro"]

  proxy:
    image: nginx:stable
    restart: unless-stopped
    # On loopback, until nginx.conf has a certificate.
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on:
      one: { condition: service_healthy }
      two: { condition: service_healthy }

volumes: { database: {}, one: {}, two: {} }
