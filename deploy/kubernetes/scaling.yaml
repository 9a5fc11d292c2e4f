apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef:
    name: worker
  minReplicaCount: 1 # Workers report the backlog, so with none there would be no way back.
  maxReplicaCount: 8
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus-operated.monitoring.svc:9090
        # Waiting claims are left out: more workers do not mend a spent budget or an outage.
        query: >-
          max(expensecheck_claims{state="queued"})
          + max(expensecheck_consumer_lag{stream="claims"})
        threshold: "1000" # Claims of backlog for each worker.
        ignoreNullValues: "false" # A backlog that is not measured is not an empty one.
