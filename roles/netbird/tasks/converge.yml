---
- name: Observe
  meshwright.core.observe_netbird:
    parent: "{{ netbird_parent }}"
  register: netbird_seen

- name: Plan
  ansible.builtin.set_fact:
    netbird_plan: "{{ netbird_seen.observed | meshwright.core.netbird_plan }}"

- name: Write to NetBird
  meshwright.core.call_netbird:
    calls: "{{ netbird_plan.calls }}"
  when: netbird_plan.calls | length > 0
  register: netbird_called

- name: Write to the cluster
  meshwright.core.write:
    changes: "{{ netbird_plan.writes }}"
  when: netbird_plan.writes | length > 0
