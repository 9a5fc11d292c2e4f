# What only a hosted reader shows. Each case lists every alarm that fires.
rule_files: [made-up-bands.yml]
evaluation_interval: 1m
tests:
  - name: healthy traffic is quiet, and cached tokens count once
    interval: 1m
    input_series:
      - &worker {series: 'expensecheck_worker_info{instance="a", reader="openai", model="made-up", prompt_version="1"}', values: '1+0x60'}
      - &queried {series: 'expensecheck_results_total{instance="a", recommendation="QUERY"}', values: '0+2x60'}
      - &clear {series: 'expensecheck_results_total{instance="a", recommendation="CLEAR"}', values: '0+8x60'}
      - &done {series: 'expensecheck_runs_total{instance="a", outcome="done"}', values: '0+10x60'}
      - {series: 'expensecheck_runs_total{instance="a", outcome="failed"}', values: '0+0x60'}
      - {series: 'expensecheck_runs_total{instance="a", outcome="waiting"}', values: '0+10x60'}
      - &lines {series: 'expensecheck_lines_total{instance="a", verdict="ALLOWED"}', values: '0+40x60'}
      - {series: 'expensecheck_overrides_total{instance="a"}', values: '0+2x60'}
      - &checks {series: 'expensecheck_check_duration_seconds_count{instance="a"}', values: '0+10x60'}
      - {series: 'expensecheck_check_duration_seconds_sum{instance="a"}', values: '0+10x60'}
      - {series: 'expensecheck_model_tokens_total{instance="a", kind="input"}', values: '0+9000x60'}
      - {series: 'expensecheck_model_tokens_total{instance="a", kind="output"}', values: '0+1000x60'}
      - {series: 'expensecheck_model_tokens_total{instance="a", kind="cached"}', values: '0+8000x60'}
      - {series: 'expensecheck_model_cost_usd_total{instance="a"}', values: '0+0.02x60'}
      - &calls {series: 'expensecheck_model_calls_total{instance="a", outcome="answered"}', values: '0+10x60'}
      - {series: 'expensecheck_model_unpriced_calls_total{instance="a"}', values: '0+0x60'}
    alert_rule_test:
      - {alertname: ExpensecheckTokensOutOfBand, eval_time: 1h, exp_alerts: []}
      - {alertname: ExpensecheckCostOutOfBand, eval_time: 1h, exp_alerts: []}
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1h
        exp_samples: []
      - expr: sum(expensecheck:band:measured)
        eval_time: 1h
        exp_samples: [{labels: '{}', value: 6}]

  - name: replies grow
    interval: 1m
    input_series:
      - *worker
      - *queried
      - *clear
      - {series: 'expensecheck_model_tokens_total{instance="a", kind="input"}', values: '0+9000x60'}
      - {series: 'expensecheck_model_tokens_total{instance="a", kind="output"}', values: '0+6000x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - {labels: '{alertname="ExpensecheckTokensOutOfBand"}', value: 1}

  - name: requests shrink
    interval: 1m
    input_series:
      - *worker
      - *queried
      - *clear
      - {series: 'expensecheck_model_tokens_total{instance="a", kind="input"}', values: '0+4000x60'}
      - {series: 'expensecheck_model_tokens_total{instance="a", kind="output"}', values: '0+1000x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - {labels: '{alertname="ExpensecheckTokensOutOfBand"}', value: 1}

  - name: claims cost more, and a rare timeout does not hide it
    interval: 1m
    input_series:
      - *worker
      - *queried
      - *clear
      - *calls
      - {series: 'expensecheck_model_cost_usd_total{instance="a"}', values: '0+0.04x60'}
      - {series: 'expensecheck_model_unpriced_calls_total{instance="a"}', values: '0+0.05x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - {labels: '{alertname="ExpensecheckCostOutOfBand"}', value: 1}

  - name: unpriced calls leave the cost not measured
    interval: 1m
    input_series:
      - *worker
      - *queried
      - *clear
      - *calls
      - {series: 'expensecheck_model_cost_usd_total{instance="a"}', values: '0+0.04x60'}
      - {series: 'expensecheck_model_unpriced_calls_total{instance="a"}', values: '0+5x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 1h
        exp_samples: []
      - expr: expensecheck:band:measured != 0
        eval_time: 1h
        exp_samples:
          - {labels: 'expensecheck:band:measured{band="query_rate"}', value: 1}
      - expr: expensecheck:band:observed{band="cost"}
        eval_time: 1h
        exp_samples: []

  - name: counts from before a change of model are not judged
    interval: 1m
    input_series:
      - {series: 'expensecheck_worker_info{instance="a", reader="openai", model="earlier", prompt_version="1"}', values: '1+0x20 stale'}
      - {series: 'expensecheck_worker_info{instance="a", reader="openai", model="made-up", prompt_version="1"}', values: '_x21 1+0x40'}
      - {series: 'expensecheck_results_total{instance="a", recommendation="QUERY"}', values: '0+10x60'}
    promql_expr_test:
      - expr: *firing
        eval_time: 1h
        exp_samples: []
      - expr: expensecheck:band:measured != 0
        eval_time: 1h
        exp_samples: []

  - name: a worker that has stopped still counts
    interval: 1m
    input_series:
      - *worker
      - {series: 'expensecheck_worker_info{instance="b", reader="openai", model="made-up", prompt_version="1"}', values: '1+0x50 stale'}
      - {series: 'expensecheck_results_total{instance="b", recommendation="QUERY"}', values: '0+10x50 stale'}
    promql_expr_test:
      - expr: *firing
        eval_time: 1h
        exp_samples:
          - {labels: '{alertname="ExpensecheckQueryRateOutOfBand"}', value: 1}
