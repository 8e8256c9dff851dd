---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Remove the scenario's objects
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets:
          - node/edge
          - service/warehouse
          - service/wannabe
          - service/impostor
          - deployment/warehouse
          - proxygroup/inbound
          - proxygroup/spare
          - proxyclass/edge
