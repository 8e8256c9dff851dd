---
- name: Check Tailnets
  hosts: localhost
  vars_files: [../shared/vars/lab.yml]
  vars:
    second_devices: "{{ lookup('devices', 'second') }}"
  tasks:
    - name: A Headscale key
      ansible.builtin.import_tasks: tasks/headscale.yml
      vars:
        target: tailnet/partner
        secret_name: partner
        api_key: "{{ second_admin.token | b64decode }}"

    - name: OAuth and workload identity
      ansible.builtin.import_tasks: tasks/tailscale.yml
      vars: {target: tailnet/branch, secret_name: branch}
      when: not on_headscale
