# Every option, on top of the chart's example.
encryption: {otherKeys: [{name: saltbatch, key: old-key}]}
database: {restored: 20260101}
oidc:
  issuer: https://sso.example.com/realms/ops
  clientId: saltbatch
  clientSecret: {name: saltbatch, key: oidc}
  ca: {name: saltbatch, key: sso-ca.crt}
  settings: {roles-claim: groups}
webhooks:
  chat: {url: {name: saltbatch, key: chat-url}, secret: {name: saltbatch, key: chat-secret}, events: [batch.ended]}
  slack: {url: {name: saltbatch, key: chat-url}, format: slack, names: ["release*"]}
publicUrl: https://saltbatch.example.com
tokens:
  pipeline: {secret: {name: saltbatch, key: pipeline-token}, role: launcher, templates: [release]}
monitors:
  metrics: {type: prometheus, url: "http://127.0.0.1:9"}
  alerts: {type: alertmanager, url: "https://127.0.0.1:9", token: {name: saltbatch, key: chat-secret}, ca: {name: saltbatch, key: sso-ca.crt}}
  hosted: {type: prometheus, url: "https://127.0.0.1:9", username: saltbatch, password: {name: saltbatch, key: chat-secret}, headers: {X-Scope-OrgID: platform}}
returnRetention: 30d
gateway: {enabled: true, tlsSecret: gateway-tls}
extraEnv: [{name: TZ, value: UTC}]
ingress: {enabled: true, className: nginx, host: saltbatch.example.com, tlsSecret: web-tls}
networkPolicy:
  enabled: true
  from: [{namespaceSelector: {}}]
  egress: [{ports: [{port: 5432}, {port: 8000}]}]
serviceMonitor: {enabled: true, token: prometheus, labels: {release: prometheus}}
prometheusRule: {enabled: true}
grafanaDashboard: {enabled: true}
image: {pullSecrets: [{name: registry}]}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: dedicated, operator: Exists}]
podLabels: {team: platform}
