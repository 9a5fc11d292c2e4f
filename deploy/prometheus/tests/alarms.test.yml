# Each case lists every alarm that fires, so the others are shown to be quiet.
rule_files: [../alarms.yml]
evaluation_interval: 1m
tests:
  - name: a busy service just inside every threshold is quiet
    interval: 1m
    input_series:
      - &worker {series: 'expensecheck_worker_info{instance="a"}', values: '1+0x30'}
      - {series: 'expensecheck_redis_up', values: '1+0x30'}
      - {series: 'expensecheck_redis_memory_used_bytes', values: '74+0x30'}
      - {series: 'expensecheck_redis_memory_limit_bytes', values: '100+0x30'}
      - {series: 'expensecheck_oldest_queued_seconds', values: '890+0x30'}
      - {series: 'expensecheck_oldest_unfinished_seconds', values: '86000+0x30'}
      - {series: 'expensecheck_budget_calls_used', values: '790+0x30'}
      - {series: 'expensecheck_budget_calls_limit', values: '1000+0x30'}
      - {series: 'expensecheck_budget_cost_used_usd', values: '7.9+0x30'}
      - {series: 'expensecheck_budget_cost_limit_usd', values: '10+0x30'}
      - {series: 'expensecheck_gate_closed{reason="budget"}', values: '0+0x30'}
      - {series: 'expensecheck_gate_closed{reason="provider"}', values: '0+0x30'}
      - {series: 'expensecheck_gate_closed{reason="paused"}', values: '1+0x30'}
      - {series: 'expensecheck_claims{state="failed"}', values: '0+0x30'}
      - {series: 'expensecheck_claims{state="done"}', values: '5000+0x30'}
      - {series: 'expensecheck_archive_lag_seconds', values: '290+0x30'}
      - {series: 'expensecheck_web_requests_total{outcome="ok"}', values: '0+50x30'}
      - {series: 'expensecheck_web_requests_total{outcome="refused"}', values: '0+46x30'}
      - {series: 'expensecheck_web_requests_total{outcome="error"}', values: '0+4x30'}
    alert_rule_test:
      - {alertname: ExpensecheckArchiveLag, eval_time: 30m, exp_alerts: []}
      - {alertname: ExpensecheckWebErrors, eval_time: 30m, exp_alerts: []}
      - {alertname: ExpensecheckNoWorker, eval_time: 30m, exp_alerts: []}
      - {alertname: ExpensecheckRedisUnreachable, eval_time: 30m, exp_alerts: []}
      - {alertname: ExpensecheckRedisMemory, eval_time: 30m, exp_alerts: []}
      - {alertname: ExpensecheckBacklogAge, eval_time: 30m, exp_alerts: []}
      - {alertname: ExpensecheckClaimStuck, eval_time: 30m, exp_alerts: []}
      - {alertname: ExpensecheckBudgetNearlySpent, eval_time: 30m, exp_alerts: []}
      - {alertname: ExpensecheckBudgetSpent, eval_time: 30m, exp_alerts: []}
      - {alertname: ExpensecheckProviderDown, eval_time: 30m, exp_alerts: []}
      - {alertname: ExpensecheckFailedClaims, eval_time: 30m, exp_alerts: []}
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: []

  - name: a limit of zero, or none, is not nearly reached
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_budget_calls_used', values: '5+0x30'}
      - {series: 'expensecheck_budget_calls_limit', values: '0+0x30'}
      - {series: 'expensecheck_budget_cost_used_usd', values: '50+0x30'}
      - {series: 'expensecheck_redis_memory_used_bytes', values: '1000000+0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples: []

  - name: a restart and a short outage are quiet
    interval: 1m
    input_series:
      - {series: 'expensecheck_worker_info{instance="a"}', values: '1 1 stale 1+0x10'}
      - {series: 'expensecheck_redis_up', values: '1 0 1+0x10'}
      - {series: 'expensecheck_gate_closed{reason="provider"}', values: '0 1 1 0+0x10'}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples: []
      - expr: *firing
        eval_time: 3m
        exp_samples: []
      - expr: *firing
        eval_time: 7m
        exp_samples: []

  - name: the last worker stops
    interval: 1m
    input_series:
      - {series: 'expensecheck_worker_info{instance="a"}', values: '1 1 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 3m
        exp_samples: []
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - {labels: '{alertname="ExpensecheckNoWorker"}', value: 1}

  - name: one worker of two cannot reach Redis
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_redis_up{instance="a"}', values: '1+0x30'}
      - {series: 'expensecheck_redis_up{instance="b"}', values: '0+0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="ExpensecheckRedisUnreachable"}', value: 1}

  - name: the database goes down
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_archive_lag_seconds', values: '0+60x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: []
      - expr: *firing
        eval_time: 11m
        exp_samples:
          - {labels: '{alertname="ExpensecheckArchiveLag"}', value: 1}

  - name: six requests in a hundred fail
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_web_requests_total{outcome="ok"}', values: '0+94x30'}
      - {series: 'expensecheck_web_requests_total{outcome="unavailable"}', values: '0+3x30'}
      - {series: 'expensecheck_web_requests_total{outcome="error"}', values: '0+3x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="ExpensecheckWebErrors"}', value: 1}

  - name: Redis fills up
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_redis_memory_used_bytes', values: '76+0x30'}
      - {series: 'expensecheck_redis_memory_limit_bytes', values: '100+0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="ExpensecheckRedisMemory"}', value: 1}

  - name: the backlog ages
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_oldest_queued_seconds', values: '910+0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples: []
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="ExpensecheckBacklogAge"}', value: 1}

  - name: a handover between reporters does not restart the hold period
    interval: 15s
    input_series:
      - *worker
      - {series: 'expensecheck_oldest_queued_seconds{instance="a"}', values: '910+0x11 stale'}
      - {series: 'expensecheck_oldest_queued_seconds{instance="b"}', values: '_x13 910+0x10'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="ExpensecheckBacklogAge"}', value: 1}

  - name: a claim waits for more than a day
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_oldest_unfinished_seconds', values: '87000+0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="ExpensecheckClaimStuck"}', value: 1}

  - name: the calls run low
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_budget_calls_used', values: '800+0x30'}
      - {series: 'expensecheck_budget_calls_limit', values: '1000+0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="ExpensecheckBudgetNearlySpent"}', value: 1}

  - name: the money runs low before the calls
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_budget_calls_used', values: '10+0x30'}
      - {series: 'expensecheck_budget_calls_limit', values: '1000+0x30'}
      - {series: 'expensecheck_budget_cost_used_usd', values: '9+0x30'}
      - {series: 'expensecheck_budget_cost_limit_usd', values: '10+0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="ExpensecheckBudgetNearlySpent"}', value: 1}

  - name: a spent budget is one alarm, not two
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_budget_calls_used', values: '1000+0x30'}
      - {series: 'expensecheck_budget_calls_limit', values: '1000+0x30'}
      - {series: 'expensecheck_gate_closed{reason="budget"}', values: '1+0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - {labels: '{alertname="ExpensecheckBudgetSpent"}', value: 1}

  - name: the provider stays down
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_gate_closed{reason="provider"}', values: '1+0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="ExpensecheckProviderDown"}', value: 1}

  - name: a failed claim is left alone
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_claims{state="failed"}', values: '1+0x30'}
    promql_expr_test:
      - expr: *firing
        eval_time: 14m
        exp_samples: []
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="ExpensecheckFailedClaims"}', value: 1}
