---
- name: Add a Connector to each of two tailnets
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Start the second tailnet
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, lab, second-up]
        chdir: "{{ examples }}/.."
      changed_when: true

    - name: Apply the examples, with that tailnet's address
      kubernetes.core.k8s:
        definition:
          - "{{ partner[0] | combine({'spec': {'loginUrl': second_admin.url | b64decode}}, recursive=true) }}"
          - "{{ partner[1] }}"
          - "{{ lookup('file', examples ~ '/connector.yaml') | from_yaml }}"
      vars:
        partner: "{{ lookup('file', examples ~ '/tailnet.yaml') | from_yaml_all | list }}"
