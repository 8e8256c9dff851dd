---
- name: The laptop fetches {{ url }}
  ansible.builtin.command:
    argv: [kubectl, -n, lab, exec, laptop, --, curl, --silent, --show-error, --fail, --max-time, "3", "{{ url }}"]
  register: fetched
  until: page in fetched.stdout
  retries: 60
  delay: 1
  changed_when: false
