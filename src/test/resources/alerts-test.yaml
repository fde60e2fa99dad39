# Each alert must be quiet at the first time, and fire at the second.
rule_files: [../../../helm/saltbatch/files/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'saltbatch_database_up', values: 1x30 stale}
    promql_expr_test:
      - {eval_time: 30m, expr: &SaltbatchDown 'count by (master) (ALERTS{alertname="SaltbatchDown", alertstate="firing"})'}
      - {eval_time: 40m, expr: *SaltbatchDown, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_database_up', values: 1x10 0 1x18 0x10}
    promql_expr_test:
      - {eval_time: 12m, expr: &SaltbatchDatabaseUnreachable 'count by (master) (ALERTS{alertname="SaltbatchDatabaseUnreachable", alertstate="firing"})'}
      - {eval_time: 35m, expr: *SaltbatchDatabaseUnreachable, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_master_owned{master="m"}', values: 1x10 0 1x18 0x10}
    promql_expr_test:
      - {eval_time: 12m, expr: &SaltbatchMasterUnowned 'count by (master) (ALERTS{alertname="SaltbatchMasterUnowned", alertstate="firing"})'}
      - {eval_time: 35m, expr: *SaltbatchMasterUnowned, exp_samples: [{labels: '{master="m"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_master_up{master="m"}', values: 0x40}
      - {series: 'saltbatch_master_owned{master="m"}', values: 0x20 1x20}
    promql_expr_test:
      - {eval_time: 20m, expr: &SaltbatchMasterUnreachable 'count by (master) (ALERTS{alertname="SaltbatchMasterUnreachable", alertstate="firing"})'}
      - {eval_time: 30m, expr: *SaltbatchMasterUnreachable, exp_samples: [{labels: '{master="m"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_peer_up{master="m", peer="a"}', values: 0x40}
      - {series: 'saltbatch_master_up{master="m"}', values: 0x20 1x20}
    promql_expr_test:
      - {eval_time: 20m, expr: &SaltbatchPeerAway 'count by (master) (ALERTS{alertname="SaltbatchPeerAway", alertstate="firing"})'}
      - {eval_time: 30m, expr: *SaltbatchPeerAway, exp_samples: [{labels: '{master="m"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_publishes_total{master="m"}', values: 0+100x70}
      - {series: 'saltbatch_publish_failures_total{master="m"}', values: 0+10x30 350+50x39}
    promql_expr_test:
      - {eval_time: 30m, expr: &SaltbatchPublishesFailing 'count by (master) (ALERTS{alertname="SaltbatchPublishesFailing", alertstate="firing"})'}
      - {eval_time: 60m, expr: *SaltbatchPublishesFailing, exp_samples: [{labels: '{master="m"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_stream_lag_seconds_count{master="m"}', values: 0+10x70}
      - {series: 'saltbatch_stream_lag_seconds_sum{master="m"}', values: 0+10x30 600+300x39}
    promql_expr_test:
      - {eval_time: 30m, expr: &SaltbatchStreamLagging 'count by (master) (ALERTS{alertname="SaltbatchStreamLagging", alertstate="firing"})'}
      - {eval_time: 60m, expr: *SaltbatchStreamLagging, exp_samples: [{labels: '{master="m"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_stream_reconnects_total{master="m"}', values: 0+2x70}
      - {series: 'saltbatch_master_up{master="m"}', values: 0x30 1x40}
    promql_expr_test:
      - {eval_time: 30m, expr: &SaltbatchStreamFlapping 'count by (master) (ALERTS{alertname="SaltbatchStreamFlapping", alertstate="firing"})'}
      - {eval_time: 60m, expr: *SaltbatchStreamFlapping, exp_samples: [{labels: '{master="m"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_batches_set_aside{master="m"}', values: 0x10 1 0x18 1x10}
    promql_expr_test:
      - {eval_time: 12m, expr: &SaltbatchBatchSetAside 'count by (master) (ALERTS{alertname="SaltbatchBatchSetAside", alertstate="firing"})'}
      - {eval_time: 35m, expr: *SaltbatchBatchSetAside, exp_samples: [{labels: '{master="m"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_batches{master="m", state="paused"}', values: 1x300}
    promql_expr_test:
      - {eval_time: 3h, expr: &SaltbatchBatchLeftPaused 'count by (master) (ALERTS{alertname="SaltbatchBatchLeftPaused", alertstate="firing"})'}
      - {eval_time: 5h, expr: *SaltbatchBatchLeftPaused, exp_samples: [{labels: '{master="m"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_outbox_age_seconds{master="m"}', values: 0+60x20}
    promql_expr_test:
      - {eval_time: 9m, expr: &SaltbatchOutboxStuck 'count by (master) (ALERTS{alertname="SaltbatchOutboxStuck", alertstate="firing"})'}
      - {eval_time: 12m, expr: *SaltbatchOutboxStuck, exp_samples: [{labels: '{master="m"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_webhook_age_seconds', values: 0+60x70}
    promql_expr_test:
      - {eval_time: 59m, expr: &SaltbatchWebhookStuck 'count by (master) (ALERTS{alertname="SaltbatchWebhookStuck", alertstate="firing"})'}
      - {eval_time: 62m, expr: *SaltbatchWebhookStuck, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_rollouts_rollback_failed', values: 0x10 1x10}
    promql_expr_test:
      - {eval_time: 9m, expr: &SaltbatchRollbackFailed 'count by (master) (ALERTS{alertname="SaltbatchRollbackFailed", alertstate="firing"})'}
      - {eval_time: 12m, expr: *SaltbatchRollbackFailed, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_rollout_undecided_age_seconds', values: 0+60x20}
    promql_expr_test:
      - {eval_time: 9m, expr: &SaltbatchRolloutUndecided 'count by (master) (ALERTS{alertname="SaltbatchRolloutUndecided", alertstate="firing"})'}
      - {eval_time: 12m, expr: *SaltbatchRolloutUndecided, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_webhook_given_up_total{webhook="team"}', values: 0x10 1x10}
    promql_expr_test:
      - {eval_time: 9m, expr: &SaltbatchWebhookGivenUp 'count by (webhook) (ALERTS{alertname="SaltbatchWebhookGivenUp", alertstate="firing"})'}
      - {eval_time: 13m, expr: *SaltbatchWebhookGivenUp, exp_samples: [{labels: '{webhook="team"}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_database_disk_low', values: 0x10 1x30}
    promql_expr_test:
      - {eval_time: 20m, expr: &SaltbatchDiskLow 'count by (master) (ALERTS{alertname="SaltbatchDiskLow", alertstate="firing"})'}
      - {eval_time: 30m, expr: *SaltbatchDiskLow, exp_samples: [{labels: '{}', value: 1}]}
  - interval: 1m
    input_series:
      - {series: 'saltbatch_pool_hold_seconds{master="m"}', values: 0+60x40}
    promql_expr_test:
      - {eval_time: 29m, expr: &SaltbatchPoolHoldsBatch 'count by (master) (ALERTS{alertname="SaltbatchPoolHoldsBatch", alertstate="firing"})'}
      - {eval_time: 32m, expr: *SaltbatchPoolHoldsBatch, exp_samples: [{labels: '{master="m"}', value: 1}]}
