---
- name: Add the example Connector
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: There is no way to the backend yet
      ansible.builtin.import_tasks: ../shared/tasks/unreachable.yml
      vars: {url: "{{ backend_url }}"}

    - name: Apply the example
      kubernetes.core.k8s:
        src: "{{ examples }}/connector.yaml"
