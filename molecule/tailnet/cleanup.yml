---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Remove the scenario's objects
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets: [connector/office, connector/partner-office, connector/branch, tailnet/partner, tailnet/branch]

    - name: Delete the credentials
      ansible.builtin.command: kubectl -n tailscale delete secret partner branch --ignore-not-found
      changed_when: true

    - name: End the second tailnet
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, lab, second-down]
        chdir: "{{ examples }}/.."
      changed_when: true
