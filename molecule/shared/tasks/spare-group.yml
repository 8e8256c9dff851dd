---
- name: Add a second group, of one replica
  kubernetes.core.k8s:
    definition:
      apiVersion: tailscale.com/v1alpha1
      kind: ProxyGroup
      metadata: {name: spare}
      spec: {type: "{{ group_type }}", replicas: 1, hostnamePrefix: reserve, tags: ["tag:a"]}
