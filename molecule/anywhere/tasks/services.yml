---
- name: Expose the example's pods as {{ specs | join(', ') }}
  ansible.builtin.command:
    argv: [kubectl, apply, --filename=-]
    stdin: "{{ lookup('template', 'services.yaml.j2') }}"
  changed_when: true
