# The rules as the Prometheus Operator takes them. ../kubernetes includes this folder.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - alarms.kubernetes.yaml
  - bands.kubernetes.yaml
