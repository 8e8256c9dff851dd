---
- name: The Ready condition is false and says why for {{ target }}
  ansible.builtin.assert:
    that: false_conditions | selectattr('type', '==', 'Ready') | map('to_json') | select('search', text) | length == 1
    fail_msg: "False conditions: {{ false_conditions }}"
  vars:
    false_conditions: "{{ subject.status.conditions | default([]) | selectattr('status', '==', 'False') }}"
  retries: 60
  delay: 1
