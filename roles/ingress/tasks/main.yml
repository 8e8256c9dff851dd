---
- name: Reconcile the Ingress's proxy
  ansible.builtin.import_role:
    name: meshwright.core.proxy
  vars:
    proxy_parent: "{{ _networking_k8s_io_ingress }}"
