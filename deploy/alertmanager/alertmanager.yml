route:
  receiver: operators
  group_by: [alertname]
  repeat_interval: 4h

receivers:
  # Alarms show at http://localhost:9093, but nobody is told until this receiver has a
  # destination: email_configs, slack_configs, pagerduty_configs or webhook_configs.
  - name: operators
