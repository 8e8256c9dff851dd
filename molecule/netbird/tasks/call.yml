---
- name: Call {{ method ~ ' ' ~ path }}
  ansible.builtin.uri:
    url: "{{ account.url }}/{{ path }}"
    method: "{{ method }}"
    headers: {Authorization: "Token {{ account.token }}"}
    body: "{{ body | default(omit) }}"
    body_format: json
  register: called
  no_log: true
