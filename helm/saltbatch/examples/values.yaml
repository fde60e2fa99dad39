image:
  repository: registry.example.com/saltbatch

database:
  url: jdbc:postgresql://saltbatch-db-rw:5432/saltbatch?sslmode=verify-full&sslrootcert=database/ca.crt
  credentialsSecret: saltbatch-db-app
  ca: {name: saltbatch-db-ca, key: ca.crt}

encryption:
  key: {name: saltbatch, key: encryption-key}

masters:
  default:
    url: https://salt.example.com:8000
    eauth: file
    username: saltbatch
    password: {name: saltbatch, key: salt-password}
    ca: {name: saltbatch, key: salt-ca.crt}

tokens:
  admin:
    secret: {name: saltbatch, key: admin-token}
    role: operator
  prometheus:
    secret: {name: saltbatch, key: prometheus-token}
    role: viewer
