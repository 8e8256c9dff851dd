---
# A page that every pod reaches but the laptop, which needs a Connector for it.
apiVersion: v1
kind: Service
metadata:
  name: backend
  namespace: lab
spec:
  selector:
    app: backend
  # The first is for subnet routes. The second is for exit nodes, which do not forward to private addresses.
  externalIPs: [10.50.0.10, 203.0.113.10]
  ports:
    - port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: backend
  namespace: lab
spec:
  selector:
    matchLabels:
      app: backend
  template:
    metadata:
      labels:
        app: backend
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: busybox:1.37
          command: [sh, -c, "echo 'Hello from the backend' > /tmp/index.html && exec httpd -f -h /tmp"]
