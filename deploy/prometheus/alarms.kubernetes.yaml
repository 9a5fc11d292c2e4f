# Written by `python -m monitoring.alarms`. Do not edit.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: expensecheck-alarms
spec:
  groups:
  - name: expensecheck-alarms
    rules:
    - alert: ExpensecheckNoWorker
      expr: absent(expensecheck_worker_info)
      for: 2m
      labels:
        severity: critical
      annotations:
        summary: No worker is running
        description: Prometheus can scrape no worker. Claims wait in Redis until one starts.
        runbook_url: docs/operator/runbook.md#expensechecknoworker
    - alert: ExpensecheckRedisUnreachable
      expr: count(expensecheck_redis_up == 0)
      for: 2m
      labels:
        severity: critical
      annotations:
        summary: Redis is unreachable
        description: '{{ $value }} of the workers cannot use Redis, and so check nothing.'
        runbook_url: docs/operator/runbook.md#expensecheckredisunreachable
    - alert: ExpensecheckRedisMemory
      expr: max(max_over_time(expensecheck_redis_memory_used_bytes[1m])) / (max(max_over_time(expensecheck_redis_memory_limit_bytes[1m])) > 0) > 0.75
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: Redis is filling up
        description: Redis uses {{ $value | humanizePercentage }} of its maxmemory.
        runbook_url: docs/operator/runbook.md#expensecheckredismemory
    - alert: ExpensecheckArchiveLag
      expr: max(max_over_time(expensecheck_archive_lag_seconds[1m])) > 5 * 60
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: The archive is behind
        description: A change has waited {{ $value | humanizeDuration }} to be archived.
        runbook_url: docs/operator/runbook.md#expensecheckarchivelag
    - alert: ExpensecheckWebErrors
      expr: sum(rate(expensecheck_web_requests_total{outcome=~"unavailable|error"}[5m])) / (sum(rate(expensecheck_web_requests_total[5m])) > 0) > 0.05
      for: 10m
      labels:
        severity: warning
      annotations:
        summary: The API and the board are failing
        description: '{{ $value | humanizePercentage }} of requests get a status of 500 or more.'
        runbook_url: docs/operator/runbook.md#expensecheckweberrors
    - alert: ExpensecheckBacklogAge
      expr: max(max_over_time(expensecheck_oldest_queued_seconds[1m])) > 15 * 60
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: The workers are behind
        description: The oldest queued claim has waited {{ $value | humanizeDuration }}.
        runbook_url: docs/operator/runbook.md#expensecheckbacklogage
    - alert: ExpensecheckClaimStuck
      expr: max(max_over_time(expensecheck_oldest_unfinished_seconds[1m])) > 24 * 3600
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: A claim is not finishing
        description: A claim has had no outcome for {{ $value | humanizeDuration }}.
        runbook_url: docs/operator/runbook.md#expensecheckclaimstuck
    - alert: ExpensecheckBudgetNearlySpent
      expr: (max(max_over_time(expensecheck_budget_calls_used[1m])) / (max(max_over_time(expensecheck_budget_calls_limit[1m])) > 0) >= 0.8 or max(max_over_time(expensecheck_budget_cost_used_usd[1m])) / (max(max_over_time(expensecheck_budget_cost_limit_usd[1m])) > 0) >= 0.8) unless max(max_over_time(expensecheck_gate_closed{reason="budget"}[1m])) == 1
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: Today's budget is nearly spent
        description: '{{ $value | humanizePercentage }} of today''s calls or cost is used.'
        runbook_url: docs/operator/runbook.md#expensecheckbudgetnearlyspent
    - alert: ExpensecheckBudgetSpent
      expr: max(max_over_time(expensecheck_gate_closed{reason="budget"}[1m])) == 1
      for: 2m
      labels:
        severity: critical
      annotations:
        summary: Today's budget is spent
        description: Claims that need the model wait until the UTC day ends.
        runbook_url: docs/operator/runbook.md#expensecheckbudgetspent
    - alert: ExpensecheckProviderDown
      expr: max(max_over_time(expensecheck_gate_closed{reason="provider"}[1m])) == 1
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: The model's provider is down
        description: The provider does not answer, or refuses the key. Claims wait.
        runbook_url: docs/operator/runbook.md#expensecheckproviderdown
    - alert: ExpensecheckFailedClaims
      expr: max(max_over_time(expensecheck_claims{state="failed"}[1m])) > 0
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: Claims have failed
        description: '{{ $value }} of the claims could not be checked, and need a person.'
        runbook_url: docs/operator/runbook.md#expensecheckfailedclaims
