---
# Proxies of this class have a sidecar, and a volume that both containers mount.
apiVersion: tailscale.com/v1alpha1
kind: ProxyClass
metadata:
  name: patched
spec:
  statefulSet:
    podPatch:
      spec:
        volumes:
          - name: notes
            emptyDir:
              sizeLimit: 1024Ki
        containers:
          - name: tailscale
            volumeMounts:
              - name: notes
                mountPath: /notes
          - name: scribe
            image: busybox:1.37
            command: [sh, -c, "echo 'Hello from the sidecar' > /notes/hello; trap exit TERM; sleep 2147483647 & wait"]
            volumeMounts:
              - name: notes
                mountPath: /notes
