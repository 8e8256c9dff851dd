---
- name: Check Connectors
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    target: connector/office
  tasks:
    - name: Subnet router
      ansible.builtin.import_tasks: tasks/routes.yml

    - name: Exit node
      ansible.builtin.import_tasks: tasks/exit-node.yml

    - name: Replicas
      ansible.builtin.import_tasks: tasks/replicas.yml

    - name: App connector
      ansible.builtin.import_tasks: tasks/app-connector.yml
