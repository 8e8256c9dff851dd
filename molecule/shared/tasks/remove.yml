---
- name: Delete, and wait for the finalizers
  ansible.builtin.command:
    argv: "{{ ['kubectl', 'delete', '--ignore-not-found', '--timeout=180s'] + targets }}"
  changed_when: true

- name: No device and no child is left
  ansible.builtin.assert:
    that:
      - lookup('devices') | list == ['laptop']
      - lookup('live', kinds, '--namespace=tailscale', '--selector=tailscale.com/managed') == []
  vars:
    kinds: pods,statefulsets,services,secrets,serviceaccounts,roles,rolebindings

- name: Nor is a Tailscale Service, or anything that the garbage collector takes
  ansible.builtin.assert:
    that:
      - tailnet_services == {}
      - lookup('live', kinds, '--namespace=tailscale', '--selector=tailscale.com/managed') == []
  vars:
    kinds: configmaps,endpointslices,poddisruptionbudgets
  retries: 10
  delay: 1
