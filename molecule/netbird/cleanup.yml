---
- name: Leave nothing behind
  hosts: localhost
  vars_files: [../shared/vars/lab.yml, vars/netbird.yml]
  tasks:
    # Routers go before their members here, and the namespace before the objects in it.
    - name: Delete everything at once, and wait for the finalizers
      ansible.builtin.command:
        cmd: kubectl delete --ignore-not-found --timeout=120s --filename=-
        stdin: "{{ example_text ~ '\n' ~ (lab_objects if in_lab else '') }}"
      changed_when: true

    - name: The account is as it was
      ansible.builtin.assert:
        that: remote_ids == ids_before
      retries: 30
      delay: 1

    - name: No child is left
      ansible.builtin.assert:
        that: children | map(attribute='metadata.name') == []
      retries: 30
      delay: 1
      when: in_lab
