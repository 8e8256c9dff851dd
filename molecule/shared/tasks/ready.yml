---
- name: Wait for Ready on {{ target }}
  ansible.builtin.command:
    argv: [kubectl, wait, --for=condition=Ready, --timeout=180s, "{{ target }}"]
  changed_when: false
