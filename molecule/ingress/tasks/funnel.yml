---
- name: A visitor from the internet gets {{ answer }}
  ansible.builtin.command:
    argv: [kubectl, -n, lab, exec, laptop, --, sh, -c, "{{ lookup('file', 'funnel.sh') }}", sh, "{{ device }}"]
  register: visit
  until: answer in visit.stdout
  retries: 30
  delay: 1
  changed_when: false
