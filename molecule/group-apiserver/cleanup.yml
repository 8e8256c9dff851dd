---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Turn the chart's proxy off
      ansible.builtin.import_tasks: tasks/helm-mode.yml
      vars: {mode: "false"}

    - name: Take kubectl off the laptop
      ansible.builtin.command: kubectl -n lab exec laptop -- rm -f /tmp/kubectl
      changed_when: true

    - name: Remove the scenario's objects
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets: [proxygroup/cluster, proxygroup/tailscale-operator-api, clusterrolebinding/tailnet-readers]
