apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  # No `replicas`: scaling.yaml owns the number.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: worker
    spec:
      automountServiceAccountToken: false
      # Or a Service named expensecheck would add variables with the prefix of our settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40 # Longer than EXPENSECHECK_SHUTDOWN_SECONDS.
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: worker
          image: expensecheck
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: {name: expensecheck, key: redis-password}
            - name: EXPENSECHECK_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@redis:6379/0
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: expensecheck, key: postgres-password}
            - name: EXPENSECHECK_DATABASE_URL
              value: postgresql://expensecheck:$(POSTGRES_PASSWORD)@postgres:5432/expensecheck
            - name: EXPENSECHECK_API_KEY
              valueFrom:
                secretKeyRef: {name: expensecheck, key: api-key, optional: true}
          ports:
            - name: metrics
              containerPort: 9400
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 15
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 384Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: files, mountPath: /files}
            - {name: reference, mountPath: /reference, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: files
          persistentVolumeClaim: {claimName: files}
        - name: reference
          secret: {secretName: reference, optional: true}
