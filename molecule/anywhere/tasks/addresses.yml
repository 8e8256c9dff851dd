---
- name: Both families are in the status of {{ balancers | join(', ') }}
  ansible.builtin.assert:
    that: addresses | select('search', ':') | length == addresses | reject('search', ':') | length == balancers | length

- name: Each address answers
  ansible.builtin.include_tasks: ../../shared/tasks/fetch.yml
  vars:
    url: "http://{{ '[' ~ item ~ ']' if ':' in item else item }}/"
    page: "{{ app_page }}"
  loop: "{{ addresses }}"
