---
- name: Write Secret {{ secret_name }}
  kubernetes.core.k8s:
    apply: true
    server_side_apply: {field_manager: scenario}
    definition:
      apiVersion: v1
      kind: Secret
      metadata: {name: "{{ secret_name }}", namespace: tailscale}
      data: "{{ dict(entries.keys() | zip(entries.values() | map('b64encode'))) }}"
  no_log: true
