apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector:
    app.kubernetes.io/name: web
  ports:
    - {name: http, port: 8400, targetPort: http}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: web
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web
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
        - name: web
          image: expensecheck
          args: [serve, --host, 0.0.0.0]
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
            - name: EXPENSECHECK_API_TOKENS
              valueFrom:
                secretKeyRef: {name: expensecheck, key: api-tokens}
            - name: EXPENSECHECK_ALLOWED_HOSTS # Add your Ingress's name.
              value: web,web.expensecheck,web.expensecheck.svc,web.expensecheck.svc.cluster.local
          ports:
            - name: http
              containerPort: 8400
            - name: metrics
              containerPort: 9401
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          # Not /readyz: a full Redis would take every pod away at once, and the board with them.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 15
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 2Gi} # An upload is read in memory.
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
