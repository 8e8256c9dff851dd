---
- name: Wait for the group
  ansible.builtin.import_tasks: ../../shared/tasks/ready.yml

- name: Make a short-lived token for an account with no rights
  ansible.builtin.command: kubectl create token default --duration=10m
  register: minted
  changed_when: false

- name: The laptop acts as its token says
  ansible.builtin.import_tasks: kubectl.yml
  vars: {token: "{{ minted.stdout }}", says: "Username +system:serviceaccount:default:default"}

- name: Its tailnet identity counts for nothing
  ansible.builtin.import_tasks: kubectl.yml
  vars: {says: Unauthorized}

- name: Turn the chart's proxy off
  ansible.builtin.import_tasks: helm-mode.yml
  vars: {mode: "false"}

- name: Its group is gone, and the other stays
  ansible.builtin.assert:
    that:
      - proxy_groups == ['cluster']
      - tailnet_services | list == ['svc:production']
  retries: 60
  delay: 1
