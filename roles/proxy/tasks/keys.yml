---
- name: Make sure that the ProxyClass gives a valid workload
  ansible.builtin.import_tasks: rehearse.yml
  vars:
    proxy_workload: "{{ proxy_plan.workload }}"
  when: proxy_seen.observed.proxy_class is not none

- name: Mint keys
  meshwright.core.mint_keys:
    requests: "{{ proxy_plan.keys_wanted }}"
  register: proxy_minted
  no_log: true

- name: Plan with the keys
  ansible.builtin.set_fact:
    proxy_plan: "{{ proxy_parent | meshwright.core.proxy_plan(proxy_seen.observed, proxy_minted.auth_keys) }}"
  no_log: true
