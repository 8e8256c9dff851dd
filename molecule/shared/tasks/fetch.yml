---
- name: Fetch {{ url }}
  ansible.builtin.command:
    argv: "{{ ['kubectl', '-n', 'lab', 'exec', from_pod | default('laptop'), '--'] + curl + options | default([]) + [url] }}"
  vars:
    curl: [curl, --silent, --show-error, --fail, --max-time, "3"]
  register: fetched
  until: page in fetched.stdout
  retries: 60
  delay: 1
  changed_when: false
