# Two servers behind a load balancer, on PostgreSQL and SeaweedFS. docs/containers.md says how to start it.
name: firn

x-server: &server
  image: firn
  pull_policy: never
  init: true
  restart: unless-stopped
  stop_grace_period: 320s
  depends_on:
    postgres: { condition: service_healthy }
    bucket: { condition: service_completed_successfully }
  configs:
    - { source: root-key, target: /etc/firn/root.key }

x-settings: &settings
  FIRN_HOST: 0.0.0.0
  FIRN_ALLOW_UNENCRYPTED: "true"
  FIRN_TRUSTED_PROXIES: 172.29.84.2
  FIRN_LOG_FORMAT: json
  FIRN_MEMORY: ${FIRN_MEMORY:-2G}
  FIRN_ADMIN_PASSWORD: ${FIRN_ADMIN_PASSWORD:?}
  FIRN_ROOT_KEY: /etc/firn/root.key
  FIRN_CATALOG: jdbc:postgresql://postgres/firn?user=firn
  FIRN_CATALOG_PASSWORD: ${FIRN_CATALOG_PASSWORD:?}
  FIRN_STORAGE: s3://firn/tables
  FIRN_STORAGE_ENDPOINT: http://seaweedfs:8333
  FIRN_STORAGE_KEY_ID: firn
  FIRN_STORAGE_SECRET_KEY: ${FIRN_STORAGE_SECRET_KEY:?}

services:
  server1:
    <<: *server
    environment: { <<: *settings, FIRN_PEER_HOST: server1 }

  server2:
    <<: *server
    environment: { <<: *settings, FIRN_PEER_HOST: server2 }

  balancer:
    image: traefik:v3
    restart: unless-stopped
    command:
      - --global.checkNewVersion=false
      - --global.sendAnonymousUsage=false
      - --entryPoints.firn.address=:8484
      # An upload may take any time.
      - --entryPoints.firn.transport.respondingTimeouts.readTimeout=0
      - --providers.file.filename=/etc/firn/routes.yaml
    configs:
      - { source: routes, target: /etc/firn/routes.yaml }
    ports: ["127.0.0.1:8484:8484"]
    networks:
      default: { ipv4_address: 172.29.84.2 }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: firn
      POSTGRES_PASSWORD: ${FIRN_CATALOG_PASSWORD:?}
    volumes: ["catalog:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=firn]
      interval: 2s
      retries: 30

  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    # Only its S3 port asks for credentials, so the others stay on its loopback.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.telemetry=false
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
    environment:
      AWS_ACCESS_KEY_ID: firn
      AWS_SECRET_ACCESS_KEY: ${FIRN_STORAGE_SECRET_KEY:?}
    volumes: ["objects:/data"]

  bucket:
    image: chrislusf/seaweedfs:4.18
    depends_on: [seaweedfs]
    network_mode: service:seaweedfs
    entrypoint: [sh, -c]
    # With fsync, which SeaweedFS does not do unless told.
    command:
      - |
        run() { echo "$$1" | weed shell -master=127.0.0.1:9333; }
        until run s3.bucket.list | grep -qw firn; do run 's3.bucket.create -name firn'; sleep 1; done
        run 'fs.configure -locationPrefix=/buckets/firn/ -fsync -apply'

configs:
  root-key:
    content: |
      firn-root-key 1 ${FIRN_ROOT_KEY_HEX:?}
  routes:
    content: |
      http:
        routers:
          firn: { rule: "PathPrefix(`/`)", service: firn }
        services:
          firn:
            loadBalancer:
              servers: [{ url: "http://server1:8484" }, { url: "http://server2:8484" }]
              healthCheck: { path: /health, interval: 1s, timeout: 900ms }

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.84.0/24, ip_range: 172.29.84.128/25 }]

volumes:
  catalog:
  objects:
