# The optional backends, on loopback only: NEO4J_PASSWORD=… docker compose up --detach. See docs/backends.md.
name: loregate
services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    ports: ["127.0.0.1:7687:7687", "127.0.0.1:7474:7474"]
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to eight characters or more}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    volumes: ["neo4j:/data"]
  qdrant:
    image: qdrant/qdrant:v1.18.0
    restart: unless-stopped
    ports: ["127.0.0.1:6333:6333"]
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]
  ollama:
    image: ollama/ollama:0.24.0
    restart: unless-stopped
    ports: ["127.0.0.1:11434:11434"]
    volumes: ["ollama:/root/.ollama"]
volumes:
  neo4j:
  qdrant:
  ollama:
