apiVersion: 1
providers:
  - name: expensecheck
    folder: expensecheck
    type: file
    allowUiUpdates: false # The source is monitoring/dashboards.
    options:
      path: /var/lib/grafana/dashboards
