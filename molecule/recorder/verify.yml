---
- name: Check a Recorder
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    target: recorder/recorder
    recorder_pods: "{{ lookup('children', 'pods', 'recorder') }}"
    accounts: "{{ lookup('children', 'serviceaccounts', 'recorder') }}"
    environment_lines: "{{ query('lines', 'kubectl -n tailscale exec ' ~ recorder_pods[1].metadata.name ~ ' -- env') }}"
  tasks:
    - name: Headscale has no recorders
      when: on_headscale
      block:
        - name: The condition says so
          ansible.builtin.import_tasks: ../shared/tasks/unready.yml
          vars: {text: Headscale}

        - name: There is no device and no child
          ansible.builtin.assert:
            that:
              - devices | list == ['laptop']
              - lookup('children', 'secrets,statefulsets', 'recorder') == []

    - name: Tailscale has
      when: not on_headscale
      block:
        - name: The player
          ansible.builtin.import_tasks: tasks/ui.yml

        - name: S3 and replicas
          ansible.builtin.import_tasks: tasks/s3.yml
