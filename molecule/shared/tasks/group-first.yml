---
- name: Delete the groups before their members
  ansible.builtin.command: kubectl delete proxygroups --all --timeout=120s
  changed_when: true

- name: Their devices are gone
  ansible.builtin.assert:
    that: devices | list == ['laptop']

- name: The member no longer answers
  ansible.builtin.command:
    argv: [kubectl, -n, lab, exec, "{{ pod }}", --, curl, --silent, --max-time, "1", "{{ url }}"]
  vars:
    pod: "{{ from_pod | default('laptop') }}"
  register: fetched
  # curl's codes for an unknown name, no connection and no answer.
  failed_when: fetched.rc not in (6, 7, 28)
  changed_when: false
