---
- name: Reconcile the NetworkResource
  ansible.builtin.import_role:
    name: meshwright.core.netbird
  vars:
    netbird_parent: "{{ _netbird_io_networkresource }}"
