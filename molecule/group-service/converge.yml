---
- name: Add ingress groups and a Service
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Apply the example, without its Ingress
      kubernetes.core.k8s:
        definition: "{{ lookup('file', examples ~ '/group-ingress.yaml') | from_yaml_all | rejectattr('kind', '==', 'Ingress') }}"

    - name: Add a group to move to
      ansible.builtin.import_tasks: ../shared/tasks/spare-group.yml
      vars: {group_type: ingress}
