---
- name: Be an exit node as well
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {exitNode: true}}

- name: The device offers both
  ansible.builtin.assert:
    that: devices.office.routes == ['0.0.0.0/0', '10.60.0.0/24', '::/0', 'fd00:60::/64']
  retries: 60
  delay: 1

- name: Be an exit node alone
  ansible.builtin.import_tasks: ../../shared/tasks/edit.yml
  vars:
    patch: {spec: {subnetRouter: null}}

- name: The device offers the default routes alone
  ansible.builtin.assert:
    that:
      - devices.office.routes == ['0.0.0.0/0', '::/0']
      - office.status.isExitNode
      - office.status.subnetRoutes is undefined
  retries: 60
  delay: 1

- name: Send the laptop's traffic through it
  block:
    - name: Choose the exit node
      ansible.builtin.command: kubectl -n lab exec laptop -- tailscale set --exit-node={{ office.status.tailnetIPs[0] }}
      retries: 30
      delay: 1
      changed_when: true

    - name: The backend answers at its public address
      ansible.builtin.import_tasks: ../../shared/tasks/fetch.yml
      vars: {url: "http://203.0.113.10/", page: "{{ backend_page }}"}
  always:
    - name: Stop using the exit node
      ansible.builtin.command: kubectl -n lab exec laptop -- tailscale set --exit-node=
      changed_when: true
