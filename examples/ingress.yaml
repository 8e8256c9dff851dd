---
# A web page that the tailnet reaches at https://shop.<your tailnet>.ts.net/.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  namespace: default
spec:
  ingressClassName: tailscale
  tls:
    - hosts: [shop]
  defaultBackend:
    service:
      name: shop
      port:
        name: http
---
apiVersion: v1
kind: Service
metadata:
  name: shop
  namespace: default
spec:
  selector:
    app: shop
  ports:
    - name: http
      port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: default
spec:
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: busybox:1.37
          command: [sh, -c, "echo 'Hello from the shop' > /tmp/index.html && exec httpd -f -h /tmp"]
