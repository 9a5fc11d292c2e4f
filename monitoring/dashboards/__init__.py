"""The source of the Grafana dashboards. It needs the development dependencies."""
