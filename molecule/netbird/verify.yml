---
- name: Check NetBird's kinds
  hosts: localhost
  vars_files: [../shared/vars/lab.yml, vars/netbird.yml]
  tasks:
    - name: What any account shows
      ansible.builtin.import_tasks: tasks/account.yml

    - name: What needs the stand-ins
      when: in_lab
      block:
        - name: Note a key that lives for a minute
          ansible.builtin.set_fact:
            first_key: "{{ remote_keys | selectattr('name', '==', 'brief') | first }}"

        - name: Refusals
          ansible.builtin.import_tasks: tasks/refusals.yml

        - name: Traffic
          ansible.builtin.import_tasks: tasks/traffic.yml

        - name: A router loses a pod
          ansible.builtin.import_tasks: tasks/restart.yml

        - name: Another key took that one's place before it expired
          ansible.builtin.assert:
            that:
              - current_key.id != first_key.id
              - current_key.state == 'valid'
              - current_key.updated_at < first_key.expires
          vars:
            current_key: "{{ remote_keys | selectattr('name', '==', 'brief') | last }}"
          retries: 60
          delay: 1
