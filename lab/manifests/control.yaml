---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: control
  namespace: lab
---
# The stand-in has the API server verify the tokens that it exchanges.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: lab-control
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
subjects:
  - kind: ServiceAccount
    name: control
    namespace: lab
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  namespace: lab
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      serviceAccountName: control
      # One address then serves pods and lab/exec, and STUN sees no NAT.
      hostNetwork: true
      terminationGracePeriodSeconds: 1
      containers:
        - name: control
          image: lab.test/${program}:latest
          command: ${command}
          workingDir: /etc/control
          readinessProbe:
            httpGet:
              path: /health
              port: ${port}
            periodSeconds: 1
            timeoutSeconds: 5
          volumeMounts:
            - name: config
              mountPath: /etc/control
            - name: state
              mountPath: /var/lib/control
      volumes:
        - name: config
          secret:
            secretName: ${name}-config
        # Outlives the pod, so that a test can take Headscale away and bring it back.
        - name: state
          hostPath:
            path: /run/lab-control/${state}
            type: DirectoryOrCreate
