---
# Two proxies that any number of Ingresses and Services share. Each of those becomes a Tailscale Service.
apiVersion: tailscale.com/v1alpha1
kind: ProxyGroup
metadata:
  name: inbound
spec:
  type: ingress
  replicas: 2
---
# A web page that the tailnet reaches at https://store.<your tailnet>.ts.net/.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: store
  namespace: default
  annotations:
    tailscale.com/proxy-group: inbound
spec:
  ingressClassName: tailscale
  tls:
    - hosts: [store]
  defaultBackend:
    service:
      name: warehouse
      port:
        name: http
---
# Its backend, which the tailnet also reaches directly, at http://warehouse/.
apiVersion: v1
kind: Service
metadata:
  name: warehouse
  namespace: default
  annotations:
    tailscale.com/proxy-group: inbound
    tailscale.com/hostname: warehouse
spec:
  type: LoadBalancer
  loadBalancerClass: tailscale
  selector:
    app: warehouse
  ports:
    - name: http
      port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: warehouse
  namespace: default
spec:
  selector:
    matchLabels:
      app: warehouse
  template:
    metadata:
      labels:
        app: warehouse
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: web
          image: busybox:1.37
          command: [sh, -c, "echo 'Hello from the store' > /tmp/index.html && exec httpd -f -h /tmp"]
