---
- name: Reconcile the ProxyGroup's proxies
  ansible.builtin.import_role:
    name: meshwright.core.proxy
  vars:
    proxy_parent: "{{ _tailscale_com_proxygroup }}"
