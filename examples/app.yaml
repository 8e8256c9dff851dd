---
# A web page that the tailnet reaches at http://hello/.
apiVersion: v1
kind: Service
metadata:
  name: hello
  namespace: default
  annotations:
    tailscale.com/expose: "true"
    tailscale.com/hostname: hello
spec:
  selector:
    app: hello
  ports:
    - port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: hello
  namespace: default
spec:
  selector:
    matchLabels:
      app: hello
  template:
    metadata:
      labels:
        app: hello
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: busybox:1.37
          command: [sh, -c, "echo 'Hello from the cluster' > /tmp/index.html && exec httpd -f -h /tmp"]
