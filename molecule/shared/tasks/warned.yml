---
- name: A Warning event says why for {{ target }}
  ansible.builtin.assert:
    that: warnings | selectattr('message', 'search', text) | length > 0
    fail_msg: "Warnings: {{ warnings | map(attribute='message') }}"
  retries: 60
  delay: 1
