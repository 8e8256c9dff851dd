---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Remove the name server, whose pod would outlast it
      ansible.builtin.command:
        cmd: kubectl {{ item }}
      loop:
        - delete dnsconfig/ts-dns --ignore-not-found
        - delete pods --namespace=tailscale --selector=app=nameserver --grace-period=1
      changed_when: true

    - name: Remove the scenario's objects
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets:
          - proxygrouppolicy/approved
          - service/website
          - service/by-ipv4
          - service/by-ipv6
          - service/broken
          - proxygroup/outbound
          - proxygroup/spare
          - proxygroup/ingress
          - proxygroup/kube-apiserver
