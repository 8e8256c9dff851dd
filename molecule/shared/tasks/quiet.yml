---
# The retries let the last edit's runs end. An operator that always writes fails them all.
- name: A second run writes nothing for {{ kind ~ ' ' ~ object_name }}
  ansible.builtin.command:
    argv:
      - "{{ ansible_playbook_python }}"
      - "{{ playbook_dir }}/../shared/rerun.py"
      - "{{ kind }}"
      - "{{ object_name }}"
      - "{{ control_calls | default(0) }}"
  retries: 3
  delay: 1
  changed_when: false
