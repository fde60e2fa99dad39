# A PostgreSQL for examples/values.yaml. It needs the CloudNativePG operator, 1.24 or later.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: saltbatch-db
spec:
  instances: 3
  postgresql:
    # A failover to a standby that lags would lose the record of jobs that were sent.
    synchronous: {method: any, number: 1}
  bootstrap:
    initdb: {database: saltbatch, owner: saltbatch}
  storage:
    size: 20Gi
