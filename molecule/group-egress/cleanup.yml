---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Remove the scenario's objects
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets:
          - proxygrouppolicy/approved
          - dnsconfig/ts-dns
          - service/website
          - service/by-ipv4
          - service/by-ipv6
          - service/broken
          - proxygroup/outbound
          - proxygroup/spare
          - proxygroup/ingress
          - proxygroup/kube-apiserver
