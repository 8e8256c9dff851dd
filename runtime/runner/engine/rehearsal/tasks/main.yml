---
# Runs once before any worker is forked, so that what Ansible loads on first use is shared by all of them.
- name: Use the features that roles use
  block:
    - name: Render a template
      ansible.builtin.set_fact:
        rehearsal_manifest: "{{ lookup('ansible.builtin.template', 'manifest.yml.j2') | from_yaml }}"
      loop: [1]
      register: rehearsal_rendered
      no_log: true

    - name: Fail
      ansible.builtin.fail:
      when: rehearsal_rendered is succeeded
  rescue:
    - name: Check the result
      ansible.builtin.assert:
        that: rehearsal_manifest.replicas == 1
