apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: worker
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: worker
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
      relabelings:
        # The same job name as under Compose.
        - {targetLabel: job, replacement: expensecheck}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: web
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
      relabelings:
        - {targetLabel: job, replacement: expensecheck-web}
