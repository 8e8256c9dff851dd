---
# Publishes a Service as shop.netbird-example.corp.example, for the peers that a NetBird policy lets reach the group.
# Needs netbird-router.yaml.
apiVersion: netbird.io/v1alpha1
kind: NetworkResource
metadata:
  name: shop
  namespace: netbird-example
spec:
  networkRouterRef:
    name: example
    namespace: netbird
  serviceRef:
    name: shop
  groups:
    - localRef:
        name: shops
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata:
  name: shops
  namespace: netbird-example
spec:
  name: example-shops
---
apiVersion: v1
kind: Service
metadata:
  name: shop
  namespace: netbird-example
spec:
  selector:
    app: shop
  ports:
    - port: 80
---
apiVersion: v1
kind: Pod
metadata:
  name: shop
  namespace: netbird-example
  labels:
    app: shop
spec:
  terminationGracePeriodSeconds: 1
  containers:
    - name: web
      image: busybox:1.37
      command: [sh, -c, "echo 'Hello from the shop' > /tmp/index.html && exec httpd -f -h /tmp"]
