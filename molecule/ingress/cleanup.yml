---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Delete what the scenario added to the example
      ansible.builtin.command:
        cmd: kubectl delete ingresses,services,endpointslices,deployments --selector=scenario=ingress --timeout=180s
      changed_when: true

    - name: Remove the example
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets: [ingress/shop, service/shop, deployment/shop]
