---
# The account that the peer gives its proxies. Its own chart would install it.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: proxies
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: proxies
rules:
  - apiGroups: [""]
    resources: [secrets, events]
    verbs: [create, get, patch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: proxies
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: proxies
subjects:
  - kind: ServiceAccount
    name: proxies
