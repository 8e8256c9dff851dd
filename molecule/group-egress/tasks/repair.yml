---
- name: Empty the group's configuration, and delete a member's Service and slices and the budget
  ansible.builtin.command:
    cmd: kubectl -n tailscale {{ item }}
  loop:
    - >-
      patch configmap/outbound-egress-config --patch='{"binaryData": {"egress-services": "{{ '{}' | b64encode }}"}}'
    - delete services,endpointslices --selector=tailscale.com/parent-resource=website --ignore-not-found
    - delete poddisruptionbudget/outbound
  changed_when: true

- name: They are back, with the same ports
  ansible.builtin.assert:
    that:
      - lookup('groups_with', 'website') == ['outbound']
      - lookup('children', 'services', 'website') | map(attribute='spec.ports') | list == [first_ports]
      - slice_sizes == [2, 2]
      - budgets == ['outbound']
  retries: 60
  delay: 1

- name: Delete the configuration
  ansible.builtin.command: kubectl -n tailscale delete configmap/outbound-egress-config
  changed_when: true

- name: It is back too
  ansible.builtin.assert:
    that:
      - lookup('groups_with', 'website') == ['outbound']
      - website_service.spec.ports == first_ports
  retries: 60
  delay: 1

- name: Spoil the member's target
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/tailnet-fqdn: not a name}}}

- name: The condition names the annotation
  ansible.builtin.import_tasks: ../../shared/tasks/unready.yml
  vars: {text: tailscale.com/tailnet-fqdn}

- name: The last good entry works on
  ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml

- name: Correct the target
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {metadata: {annotations: {tailscale.com/tailnet-fqdn: laptop.lab.ts.net}}}
