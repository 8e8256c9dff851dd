---
- name: Have the proxies' namespace enforce {{ level }}
  ansible.builtin.command:
    argv: [kubectl, label, --overwrite, namespace, tailscale, "pod-security.kubernetes.io/enforce={{ level }}"]
  changed_when: true
