---
- name: Make sure that the workload is valid, before a key is spent on it
  ansible.builtin.import_tasks: rehearse.yml
  vars:
    proxy_workload: "{{ proxy_plan.workload }}"
  when: proxy_plan.rehearse

- name: Mint keys
  meshwright.core.mint_keys:
    tailnet: "{{ proxy_plan.tailnet }}"
    requests: "{{ proxy_plan.keys_wanted }}"
  register: proxy_minted
  no_log: true

- name: Plan with the keys
  ansible.builtin.set_fact:
    proxy_plan: "{{ proxy_parent | meshwright.core.proxy_plan(proxy_seen.observed, proxy_minted.auth_keys) }}"
  no_log: true
