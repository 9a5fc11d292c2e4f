global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alarms.yml
  - bands.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  - job_name: expensecheck
    # Compose answers with one address for each running worker.
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 9400
        refresh_interval: 15s

  - job_name: expensecheck-web
    dns_sd_configs:
      - names: [web]
        type: A
        port: 9401
        refresh_interval: 15s
