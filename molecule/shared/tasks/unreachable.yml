---
- name: The laptop cannot connect to {{ url }}
  ansible.builtin.command:
    argv: [kubectl, -n, lab, exec, laptop, --, curl, --silent, --max-time, "3", "{{ url }}"]
  register: fetched
  # curl's codes for an unknown name and for no connection.
  until: fetched.rc in (6, 7)
  failed_when: fetched.rc not in (6, 7)
  retries: 60
  delay: 1
  changed_when: false
