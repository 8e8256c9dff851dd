---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  tasks:
    - name: Allow privileges
      ansible.builtin.import_tasks: tasks/level.yml
      vars: {level: privileged}

    - name: Remove the scenario's objects
      ansible.builtin.import_tasks: ../shared/tasks/remove.yml
      vars:
        services: [hello, relayed, headless, datagrams, dual, six, portless, left, right]
        others: [deployment/hello, connector/branch, proxyclass/unprivileged, proxyclass/patched, proxyclass/on-host]
        targets: "{{ services | map('regex_replace', '^', 'service/') | list + others }}"
