apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: postgres
  ports:
    - {name: postgres, port: 5432, targetPort: postgres}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  replicas: 1 # A second would be a second archive, not a replica.
  selector:
    matchLabels:
      app.kubernetes.io/name: postgres
  template:
    metadata:
      labels:
        app.kubernetes.io/name: postgres
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 70
        runAsGroup: 70
        fsGroup: 70
        fsGroupChangePolicy: OnRootMismatch # It refuses data that its group can write.
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: postgres
          image: postgres:15.14-alpine3.22
          args: [postgres, -c, max_connections=150] # Ten for each pod, with room for a rollout.
          env:
            - {name: POSTGRES_USER, value: expensecheck}
            - {name: POSTGRES_DB, value: expensecheck}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: expensecheck, key: postgres-password}
            # Below the mount, whose root it does not own.
            - {name: PGDATA, value: /var/lib/postgresql/data/archive}
          ports:
            - name: postgres
              containerPort: 5432
          # No liveness probe: it would kill a server that is recovering.
          readinessProbe:
            exec:
              command: [pg_isready, --host=127.0.0.1, --username=expensecheck]
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: sockets, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: sockets
          emptyDir: {}
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
