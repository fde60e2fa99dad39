# Each alert has an entry of its name in the runbook, in docs/guides/answer-an-alert.md.
groups:
  - name: saltbatch
    rules:
      - alert: SaltbatchDown
        expr: absent(saltbatch_database_up)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: No replica of Saltbatch can be scraped.}
      - alert: SaltbatchDatabaseUnreachable
        expr: saltbatch_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not reach its database."}
      - alert: SaltbatchMasterUnowned
        expr: max by (namespace, job, master) (saltbatch_master_owned) == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No replica runs the batches of master {{ $labels.master }}."}
      - alert: SaltbatchMasterUnreachable
        expr: max by (namespace, job, master) (saltbatch_master_up and saltbatch_master_owned == 1) == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Master {{ $labels.master }} is not heard, or does not answer."}
      - alert: SaltbatchPeerAway
        expr: |
          max by (namespace, job, master, peer) (saltbatch_peer_up) == 0
            and on (namespace, job, master) max by (namespace, job, master) (saltbatch_master_up) == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The peer {{ $labels.peer }} of master {{ $labels.master }} is away."}
      - alert: SaltbatchPublishesFailing
        expr: |
          sum by (namespace, job, master) (rate(saltbatch_publish_failures_total[10m]))
            / sum by (namespace, job, master) (rate(saltbatch_publishes_total[10m])) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Over a fifth of the publishes to master {{ $labels.master }} fail."}
      - alert: SaltbatchStreamLagging
        expr: |
          sum by (namespace, job, master) (rate(saltbatch_stream_lag_seconds_sum[10m]))
            / sum by (namespace, job, master) (rate(saltbatch_stream_lag_seconds_count[10m])) > 10
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The events of master {{ $labels.master }} arrive over 10 s late."}
      - alert: SaltbatchStreamFlapping
        expr: |
          sum by (namespace, job, master) (increase(saltbatch_stream_reconnects_total[15m])) > 10
            and max by (namespace, job, master) (saltbatch_master_up) == 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The event stream of master {{ $labels.master }} keeps breaking."}
      - alert: SaltbatchRollbackFailed
        expr: max by (namespace, job) (saltbatch_rollouts_rollback_failed) > 0
        labels: {severity: critical}
        annotations: {summary: "A rollout's rollback has failed, so some minions may still have the change."}
      - alert: SaltbatchRolloutUndecided
        expr: max by (namespace, job) (saltbatch_rollout_undecided_age_seconds) > 600
        labels: {severity: critical}
        annotations: {summary: "A batch has ended, and for ten minutes its rollout has neither gone on nor ended."}
      - alert: SaltbatchBatchSetAside
        expr: max by (namespace, job, master) (saltbatch_batches_set_aside) > 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "A batch on master {{ $labels.master }} cannot be run."}
      - alert: SaltbatchBatchLeftPaused
        expr: max by (namespace, job, master) (saltbatch_batches{state="paused"}) > 0
        for: 4h
        labels: {severity: info}
        annotations: {summary: "A batch on master {{ $labels.master }} has waited for a person for hours."}
      - alert: SaltbatchPoolHoldsBatch
        expr: max by (namespace, job, master) (saltbatch_pool_hold_seconds) > 1800
        labels: {severity: warning}
        annotations: {summary: "A pool on master {{ $labels.master }} has held a batch for half an hour."}
      - alert: SaltbatchOutboxStuck
        expr: max by (namespace, job, master) (saltbatch_outbox_age_seconds) > 600
        labels: {severity: warning}
        annotations: {summary: "Start and done events do not reach the bus of master {{ $labels.master }}."}
      - alert: SaltbatchWebhookStuck
        expr: max by (namespace, job) (saltbatch_webhook_age_seconds) > 3600
        labels: {severity: warning}
        annotations: {summary: A webhook message has been undelivered for an hour.}
      - alert: SaltbatchWebhookGivenUp
        expr: sum by (namespace, job, webhook) (increase(saltbatch_webhook_given_up_total[1h])) > 0
        labels: {severity: warning}
        annotations: {summary: "A message for the webhook {{ $labels.webhook }} was dropped."}
      - alert: SaltbatchDiskLow
        expr: max by (namespace, job) (saltbatch_database_disk_low) > 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "The room for the database may not last a month."}
