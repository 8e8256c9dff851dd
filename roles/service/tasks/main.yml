---
- name: Reconcile the Service's proxy
  ansible.builtin.import_role:
    name: meshwright.core.proxy
  vars:
    proxy_parent: "{{ __service }}"
