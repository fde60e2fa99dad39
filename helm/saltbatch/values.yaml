# No secret is a value. Each is named as {name: SECRET, key: KEY}, and that Secret must exist in the namespace.

image:
  # Required: where you pushed the image that the Dockerfile builds.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2

database:
  # Required, such as jdbc:postgresql://db-rw:5432/saltbatch. No pooler in transaction mode.
  url: ""
  # Required: a Secret with the keys "username" and "password".
  credentialsSecret: ""
  # Optional: mounted as database/ca.crt, for ?sslmode=verify-full&sslrootcert=database/ca.crt in the URL.
  ca: {}
  # Restore the database only with replicas: 0. Then set this to a label that it has not had before, such as the date.
  restored: ""
  # The size of its volume, such as 50Gi. With it, doctor and an alert warn before the disk is full.
  capacity: ""

encryption:
  # Required: 32 bytes in base64.
  key: {}
  # Keys that are only read with, while one is rotated.
  otherKeys: []

# At least one. A request that names no master uses "default".
masters: {}
#  default:
#    url: https://salt.example.com:8000
#    # Optional. With it, url is needed only for the gateway and for salt-ssh.
#    engineUrl: https://salt.example.com:8010
#    # Further masters of the same minions, each with url and engineUrl.
#    peers: [{url: "https://salt2.example.com:8000"}]
#    username: saltbatch
#    eauth: file    # pam unless given
#    password: {name: saltbatch, key: salt-password}
#    ca: {name: salt-ca, key: ca.crt}
#    settings: {max-running: 500}

# At least one, unless oidc.issuer is set.
tokens: {}
#  portal:
#    secret: {name: saltbatch, key: portal-token}
#    role: operator
#    masters: [default]
#    functions: ["state.*"]
#  pipeline:
#    secret: {name: saltbatch, key: pipeline-token}
#    role: launcher
#    templates: [release]

oidc:
  issuer: ""
  # With these two, the dashboard offers single sign-on.
  clientId: ""
  clientSecret: {}
  ca: {}
  # Further keys of saltbatch.oidc, such as roles-claim.
  settings: {}

webhooks: {}
#  chat:
#    url: {name: saltbatch, key: chat-url}
#    secret: {name: saltbatch, key: chat-secret}
#    events: [batch.ended]
#    # With slack, the secret may be left out.
#    format: slack
#    names: ["release*"]

# What gates and silences may name. All but the type and the URL are optional.
monitors: {}
#  alerts:
#    type: alertmanager
#    url: https://alertmanager.example.com
#    token: {name: saltbatch, key: alertmanager-token}
#    ca: {name: saltbatch, key: alertmanager-ca.crt}
#  hosted:
#    type: prometheus
#    url: https://mimir.example.com/prometheus
#    username: saltbatch
#    password: {name: saltbatch, key: mimir-password}
#    headers: {X-Scope-OrgID: platform}

gateway:
  enabled: false
  port: 8443
  master: default
  threshold: 1
  # Required with the gateway, whose callers send Salt passwords: a Secret with tls.crt and tls.key.
  tlsSecret: ""

listen:
  address: 0.0.0.0
  port: 8080

# Where people reach the dashboard, for the links in webhooks.
publicUrl: ""
# How long finished rollouts are kept, such as 730d, and how long their returns, such as 30d.
retention: forever
returnRetention: forever
jsonLogs: true

# Further settings, as in application.yaml, such as {saltbatch.limits.unfinished-batches: 200}.
settings: {}
extraEnv: []

# How long a stopping pod goes on serving after it has handed its masters over and become unready.
shutdownDelaySeconds: 10

javaOptions: -XX:MaxRAMPercentage=60 -XX:+ExitOnOutOfMemoryError
resources:
  requests: {cpu: 250m, memory: 1Gi}
  limits: {memory: 1Gi}

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may connect, beside this release's own pods. Remember Prometheus and the ingress controller.
  from: []
  # NetworkPolicy egress rules. If there are any, only they, DNS and this release's pods are allowed.
  egress: []

serviceMonitor:
  enabled: false
  # Which of "tokens" Prometheus scrapes with. A viewer is enough.
  token: ""
  interval: 30s
  labels: {}

prometheusRule:
  enabled: false
  labels: {}

grafanaDashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}

disruptionBudget:
  enabled: true
  maxUnavailable: 1

# If empty, pods spread over nodes and zones where they can.
topologySpreadConstraints: []
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
podAnnotations: {}
podLabels: {}

# Set runAsUser, runAsGroup and fsGroup to null where the platform chooses them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}

test:
  # The minions that "helm test" pings.
  target: "*"
