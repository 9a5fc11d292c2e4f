apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: files
spec:
  # Every worker and server mounts it. Name a storage class that can be shared, such as NFS.
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 50Gi}
