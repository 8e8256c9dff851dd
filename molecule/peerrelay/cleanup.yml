---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    # Later pods get the same addresses.
    - name: Unblock the laptop's paths
      ansible.builtin.command:
        cmd: kubectl -n lab exec laptop -- sh -c 'while ip -4 rule del pref 77 || ip -6 rule del pref 77; do true; done'
      changed_when: true

    - name: Remove the scenario's objects
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        targets: [peerrelay/relay, service/hello, deployment/hello]
