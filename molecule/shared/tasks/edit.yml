---
- name: Edit {{ target }}
  ansible.builtin.command:
    argv: [kubectl, patch, "{{ target }}", --type=merge, "--patch={{ patch | to_json }}"]
  changed_when: true
