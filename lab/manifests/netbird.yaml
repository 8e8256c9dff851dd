---
apiVersion: v1
kind: Namespace
metadata:
  name: netbird
  labels:
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: v1
kind: Namespace
metadata:
  name: netbird-second
  labels:
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: v1
kind: Secret
metadata:
  name: netbird-mgmt-api-key
  namespace: tailscale
stringData:
  NB_API_KEY: ${token}
---
apiVersion: v1
kind: Service
metadata:
  name: netbird
  namespace: lab
spec:
  # For commands under lab/exec, which have no cluster DNS.
  type: NodePort
  selector:
    app: netbird
  ports:
    - name: api
      port: ${port}
      nodePort: ${node_port}
    - name: tunnel
      port: ${port}
      protocol: UDP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: netbird
  namespace: lab
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: netbird
  template:
    metadata:
      labels:
        app: netbird
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 1
      containers:
        - name: netbird
          image: ${image}
          command: [python, -m, lab.netbird.network]
          securityContext:
            privileged: true
          env:
            - name: PORT
              value: "${port}"
            - name: TOKEN
              valueFrom:
                secretKeyRef: {name: netbird-admin, key: operator-token}
            - name: ADMIN_TOKEN
              valueFrom:
                secretKeyRef: {name: netbird-admin, key: token}
          startupProbe:
            tcpSocket:
              port: ${port}
            periodSeconds: 1
            failureThreshold: 60
