apiVersion: v1
kind: Namespace
metadata:
  name: expensecheck
  labels:
    pod-security.kubernetes.io/enforce: restricted
