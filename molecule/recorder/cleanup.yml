---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Remove the Recorder
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets: [recorder/recorder]

    - name: Delete the bucket's keys
      ansible.builtin.command: kubectl -n tailscale delete secret bucket --ignore-not-found
      changed_when: true
