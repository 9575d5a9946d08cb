# Two nodes on one machine, to try a cluster: ROOT_PASSWORD=... docker compose -f deploy/compose.yaml up
# MongoDB and Redis have no passwords here, so only the nodes can reach them.
name: turms

x-node: &node
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  networks: [default, back-ends]
  depends_on:
    mongo: {condition: service_healthy}
    redis: {condition: service_started}
  environment:
    TURMS_MONGO_URI: mongodb://mongo/chat?replicaSet=one
    TURMS_REDIS_URI: redis://redis
    TURMS_SERVICE_ADMIN_API_HTTP_HOST: 0.0.0.0
    TURMS_SECURITY_PASSWORD_INITIAL_ROOT_PASSWORD: ${ROOT_PASSWORD:?give the root admin a password}

services:
  first:
    <<: *node
    hostname: first
    ports: ["127.0.0.1:11510:11510", "127.0.0.1:10510:10510", "127.0.0.1:8510:8510"]
  second:
    <<: *node
    hostname: second
    ports: ["127.0.0.1:11511:11510", "127.0.0.1:10511:10510", "127.0.0.1:8511:8510"]
  mongo:
    image: mongo:8
    command: [--replSet, one, --bind_ip_all]
    networks: [back-ends]
    volumes: ["mongo:/data/db"]
    healthcheck:
      # The first check makes the replica set.
      test:
        - CMD
        - mongosh
        - --eval
        - "try { rs.status() } catch { rs.initiate({_id: 'one', members: [{_id: 0, host: 'mongo'}]}) }; quit(db.hello().isWritablePrimary ? 0 : 1)"
      interval: 5s
      retries: 12
  redis:
    image: redis:8
    command: [--save, ""]
    networks: [back-ends]

networks:
  back-ends: {internal: true}

volumes:
  mongo:
