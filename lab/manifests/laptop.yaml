---
apiVersion: v1
kind: Pod
metadata:
  name: ${name}
  namespace: lab
  annotations:
    kubectl.kubernetes.io/default-container: laptop
    records: '{"version": "v1alpha1", "ip4": {"udp.ts.net": ["192.0.2.1"]}}'
spec:
  automountServiceAccountToken: false
  terminationGracePeriodSeconds: 1
  containers:
    - name: laptop
      image: lab.test/laptop:latest
      # Tailscale's routing table comes before the main one, so an accepted route overrides these.
      command:
        - sh
        - -ec
        - |
          ip route replace unreachable 10.50.0.0/24
          ip route replace unreachable 203.0.113.0/24
          exec containerboot
      securityContext:
        privileged: true
      env:
        - name: TS_AUTHKEY
          valueFrom:
            secretKeyRef:
              name: ${name}
              key: authkey
        - name: TS_EXTRA_ARGS
          value: --login-server=${control_url} --accept-routes
        - name: TS_ACCEPT_DNS
          value: "true"
        - name: TS_USERSPACE
          value: "false"
        - name: TS_DEBUG_FIREWALL_MODE
          value: nftables
        - name: TS_STATE_DIR
          value: /var/lib/tailscale
        # A laptop knows nothing of Kubernetes.
        - name: KUBERNETES_SERVICE_HOST
          value: ""
        - name: CURL_CA_BUNDLE
          value: /etc/lab/ca.pem
      readinessProbe:
        exec:
          command: [tailscale, ip]
        periodSeconds: 10
        timeoutSeconds: 5
      startupProbe:
        exec:
          command: [tailscale, ip]
        periodSeconds: 1
        failureThreshold: 120
      volumeMounts:
        - name: state
          mountPath: /var/lib/tailscale
        - name: ca
          mountPath: /etc/lab
    - name: web
      image: busybox:1.37
      command: [sh, -c, "echo 'Hello from the ${name}' > /tmp/index.html && exec httpd -f -h /tmp"]
    # Something that answers over UDP, on port 1053.
    - name: dns
      image: tailscale/k8s-nameserver:stable
      volumeMounts:
        - name: records
          mountPath: /config
  volumes:
    - name: records
      downwardAPI:
        items:
          - path: records.json
            fieldRef:
              fieldPath: metadata.annotations['records']
    - name: state
      emptyDir: {}
    - name: ca
      secret:
        secretName: ${name}
        items:
          - key: ca.pem
            path: ca.pem
