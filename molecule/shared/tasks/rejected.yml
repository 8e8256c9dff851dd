---
- name: The API server rejects an edit of {{ target }}
  ansible.builtin.command:
    argv: [kubectl, patch, "{{ target }}", --type=merge, "--patch={{ patch | to_json }}"]
  register: patched
  failed_when: patched.rc == 0 or text not in patched.stderr
  changed_when: false
