---
- name: Set apiServerProxyConfig.mode to {{ mode }}
  ansible.builtin.command:
    cmd: >-
      helm upgrade meshwright {{ playbook_dir }}/../../chart --namespace tailscale --reuse-values --force-conflicts --wait
      --set-string apiServerProxyConfig.mode={{ mode }}
  changed_when: true
