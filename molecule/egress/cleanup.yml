---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Withdraw the laptop's route
      ansible.builtin.command:
        cmd: kubectl -n lab exec laptop -- sh -c 'ip address flush dev lo to 10.70.0.1/32; tailscale set --advertise-routes='
      changed_when: true

    - name: Remove the scenario's objects
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets: [service/laptop, service/ipv4, service/ipv6, proxyclass/monitored]
