---
- name: Add egress groups and their members
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    addresses: "{{ lookup('pipe', 'kubectl -n lab exec laptop -- tailscale ip').split() }}"
  tasks:
    - name: Apply the example
      kubernetes.core.k8s:
        src: "{{ examples }}/group-egress.yaml"

    - name: Add a group to move to
      ansible.builtin.import_tasks: ../shared/tasks/spare-group.yml
      vars: {group_type: egress}

    - name: Add more members, and what only one control server can show
      kubernetes.core.k8s:
        template: more.yaml.j2
