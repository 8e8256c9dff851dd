---
- name: There is no connection to {{ url }}
  ansible.builtin.command:
    argv: [kubectl, -n, lab, exec, "{{ pod }}", --, curl, --silent, --max-time, "3", "{{ url }}"]
  vars:
    pod: "{{ from_pod | default('laptop') }}"
  register: fetched
  # curl's codes for an unknown name and for no connection.
  until: fetched.rc in (6, 7)
  failed_when: fetched.rc not in (6, 7)
  retries: 60
  delay: 1
  changed_when: false
