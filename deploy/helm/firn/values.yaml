# Required: the image that you built from deploy/Dockerfile.
image: ""
replicas: 3

# Required: --catalog, without the password.
catalog: ""

storage:
  # Required: --storage.
  url: ""
  endpoint: ""
  region: ""

# Required: a Secret whose keys become variables, such as FIRN_ADMIN_PASSWORD, FIRN_CATALOG_PASSWORD,
# FIRN_STORAGE_KEY_ID, FIRN_STORAGE_SECRET_KEY and FIRN_METRICS_TOKEN.
credentialsSecret: ""

# One of the two is required.
rootKey:
  # aws-kms:KEY or vault:MOUNT/KEY.
  service: ""
  # A Secret whose key root.key is the file.
  secret: ""

# One of the two is required.
tls:
  # A Secret of type kubernetes.io/tls.
  secret: ""
  allowUnencrypted: false

# For each cluster of a warehouse, and each node.
memory: 4G
cacheSize: 20G

# A server's pod also holds the process of every warehouse that it runs.
resources:
  requests:
    cpu: "2"
    memory: 8Gi

# The data folder's volume, if not an emptyDir. Its caches are not encrypted, and nothing in it must be kept.
dataVolume: {}

drainSeconds: 300

# Gives warehouses their nodes as pods in this namespace, and lets the servers create those.
nodes:
  enabled: false

service:
  type: ClusterIP
  port: 8484

# Any other variables, such as FIRN_TRUSTED_PROXIES.
env: {}
