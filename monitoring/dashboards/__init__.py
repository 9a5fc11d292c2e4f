"""The source of the Grafana dashboards. It needs the `evals` extra."""
