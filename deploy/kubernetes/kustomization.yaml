apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: expensecheck

resources:
  - namespace.yaml
  - redis.yaml
  - postgres.yaml
  - files.yaml
  - worker.yaml
  - web.yaml
  - scraping.yaml
  - scaling.yaml
  - ../prometheus # The alarms.

images:
  # Add `newName`, the place to which you pushed the image.
  - name: expensecheck
    newTag: 0.1.0

configMapGenerator:
  # Its name carries a hash, so a change here rolls the pods.
  - name: settings
    literals:
      - EXPENSECHECK_FILES_URL=/files
      - EXPENSECHECK_READER=embedded
      - EXPENSECHECK_CONCURRENCY=16
      - EXPENSECHECK_MAX_CALLS_PER_DAY=1000
      - EXPENSECHECK_SHUTDOWN_SECONDS=25
