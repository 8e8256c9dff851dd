---
# The tailnet reaches the API server at https://cluster.<your tailnet>.ts.net/, each caller under its own name.
# Needs the Helm value apiServerProxyConfig.allowImpersonation.
apiVersion: tailscale.com/v1alpha1
kind: ProxyGroup
metadata:
  name: cluster
spec:
  type: kube-apiserver
  replicas: 2
  kubeAPIServer:
    mode: auth
---
# Callers join this Kubernetes group by a grant in the tailnet's policy, such as:
#   {"src": ["tag:laptop"], "dst": ["tag:k8s"],
#    "app": {"tailscale.com/cap/kubernetes": [{"impersonate": {"groups": ["tailnet-readers"]}}]}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: tailnet-readers
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: view
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: tailnet-readers
