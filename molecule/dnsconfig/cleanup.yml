---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Remove the scenario's objects
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets: [dnsconfig/younger, dnsconfig/ts-dns, service/laptop, ingress/shop, service/shop, deployment/shop]
