---
- name: A pod gets the page of {{ service }}
  ansible.builtin.command:
    argv: "{{ in_pod + ['timeout', '3', 'wget', '-q', '-O-', 'http://' ~ service ~ '/'] }}"
  register: fetched
  until: fetched.rc == 0 and page in fetched.stdout
  retries: 40
  delay: 1
  changed_when: false
