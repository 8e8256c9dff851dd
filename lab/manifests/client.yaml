---
# An ordinary workload: it has curl, uses the cluster's DNS and is on no tailnet.
apiVersion: v1
kind: Pod
metadata:
  name: client
  namespace: lab
spec:
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 1
  containers:
    - name: client
      image: lab.test/laptop:latest
      command: [sleep, "2147483647"]
      env:
        - name: CURL_CA_BUNDLE
          value: /etc/lab/ca.pem
      volumeMounts:
        - name: ca
          mountPath: /etc/lab
  volumes:
    - name: ca
      secret:
        secretName: laptop
        items:
          - key: ca.pem
            path: ca.pem
